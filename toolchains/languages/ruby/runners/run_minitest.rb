# Usage: run_minitest.rb SETTINGS
# Runs the job's files of tests with Minitest.
require_relative "job"
require "minitest"
require "minitest/spec"
begin
  require "minitest/mock"
rescue LoadError
  # From version 6 on, it is a gem of its own.
end

class ResultsReporter < Minitest::AbstractReporter
  RESULTS = []

  def start = Job.start

  def record(result) = RESULTS << result

  def self.examples
    RESULTS.sort_by { |result| result.source_location.then { |file, line| [file, line] } }.map do |result|
      name = "#{result.klass}##{result.name}"
      next { full_description: name, status: "passed" } unless (failure = result.failure)

      if result.skipped?
        { full_description: name, status: "pending", pending_message: Job.skipped(failure.message, failure.backtrace) }
      else
        { full_description: name, status: "failed", exception: Job.described(failure.error) }
      end
    end
  end
end

module Minitest
  def self.plugin_results_init(_options) = reporter << ResultsReporter.new

  singleton_class.prepend(Module.new do
    def autorun; end

    def load_plugins = extensions.replace(["results"])
  end)

  Test.singleton_class.prepend(Module.new do
    def runnable_methods = super.reject { |name| Job.reply?(instance_method(name).source_location&.first) }
  end)

  Test.prepend(Module.new do
    def assert_equal(expected, actual, *)
      flunk "The value is of a class whose objects equal everything." if Job.equals_everything?(actual)
      super
    end
  end)

  # Minitest's diff is turned off, since it runs another program and hides the two values.
  Assertions.diff = nil
end

Job.run do
  unloaded = Job::TESTS.filter_map do |file|
    require file
    nil
  rescue ScriptError, StandardError, SystemStackError, Minitest::Assertion => e
    Job.failed_to_load(file, e)
  end
  Minitest.load_plugins
  Minitest.run(["--seed", ENV.fetch("CODEEVAL_SEED", "1")]) if unloaded.empty?
  { examples: unloaded + ResultsReporter.examples }
end
