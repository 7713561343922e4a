"""An empty file that pytest is pointed at, and for which it is then handed a row's test code.

The job's folder will not do, since the reply can write a conftest.py or a pytest.ini there.
"""
