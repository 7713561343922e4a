"""Lists the libraries that BigCodeBench's problems import.

The common ones are at the benchmark's own version or, where that has no wheel for Python 3.11, a later one.
Left out are those that few problems need and that are very large or have no wheel, such as TensorFlow.
"""

_AT_ANY_VERSION = (
    "chardet cryptography Crypto docx flask_login flask_mail flask_restful flask_wtf folium geopy holidays"
    " Levenshtein mechanize natsort prettytable pyfakefs pyquery regex requests_mock rsa textblob texttable"
    " wordcloud xlrd xlwt xmltodict"
)
LIBRARY_SET = {
    "numpy": "1.23.5",
    "scipy": "1.10.1",
    "pandas": "2.0.3",
    "matplotlib": "3.7.0",
    "sklearn": "1.3.1",
    "seaborn": "0.13.2",
    "statsmodels": "0.14.0",
    "faker": "20.1.0",
    "nltk": "3.8",
    "requests": "2.31.0",
    "pytz": "2023.3.post1",
    "bs4": "4.8.2",
    "PIL": "10.3.0",
    "dateutil": "2.9.0",
    "cv2": "4.9.0.80",
    "django": "4.2.7",
    "flask": "3.0.3",
    "psutil": "5.9.5",
    "sympy": "1.12",
    "openpyxl": "3.1.2",
    "lxml": "4.9.3",
    "yaml": "6.0.1",
    "skimage": "0.21.0",
    **dict.fromkeys(_AT_ANY_VERSION.split(), ""),
}
