# Reads a runner's settings from its one argument, and writes its report. It is loaded before any file of the
# job.
require "json"

module Job
  settings = JSON.parse(ARGV.shift)
  secret = ENV.delete("CODEEVAL_SECRET")
  ROOT = "#{Dir.pwd}/".freeze
  REPORT = File.expand_path(settings["report"])
  TESTS = settings["tests"].map { |name| File.expand_path(name) }.freeze
  REPLY = settings["reply"].map { |name| File.expand_path(name) }.freeze

  define_singleton_method(:start) { @started ||= STDERR.write("\nreport-#{secret} start\n") }

  def self.reply?(path) = !path.nil? && REPLY.include?(File.expand_path(path))

  def self.called_by_reply?
    reply?(caller_locations.map(&:absolute_path).find { |path| path&.start_with?(ROOT) })
  end

  # Returns whether the reply has defined a value's `==` so that it equals even a new, unrelated object.
  def self.equals_everything?(value)
    reply?(Kernel.instance_method(:method).bind_call(value, :==).source_location&.first) && value == Object.new
  rescue StandardError
    false
  end

  def self.described(error)
    { class: error.class.name, message: error.message.scrub, backtrace: error.backtrace || [] }
  end

  # Writes the report that the block returns, in the form of RSpec's JSON. Then it ends the process at once,
  # so that no exit handler of the reply's runs.
  def self.run
    $LOAD_PATH.push(*%w[lib spec test .].map { |folder| File.expand_path(folder) })
    report = yield
    File.write(REPORT, JSON.generate(report).gsub(ROOT, ""))
    leave(report[:examples].any? { |example| example[:status] == "failed" } ? 1 : 0)
  rescue SystemExit => e
    File.write(REPORT, "")
    leave(e.status)
  end

  def self.leave(status)
    [STDOUT, STDERR].reject(&:closed?).each(&:flush)
    exit!(status)
  end

  def self.failed_to_load(name, error)
    { full_description: name.delete_prefix(ROOT), status: "failed", exception: described(error) }
  end

  # Returns a skip's reason, with the file that asked for it.
  def self.skipped(reason, backtrace)
    "#{reason} (#{backtrace&.find { |line| line.start_with?(ROOT) }&.sub(/:\d.*/, '')})".delete_suffix(" ()")
  end
end
