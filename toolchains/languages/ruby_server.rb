# A fork server with test-unit loaded, for programs that require it. It stands in for `ruby -- FILE`.
require "fiddle"
require "test/unit"
require "test/unit/collector/descendant"
require "test/unit/ui/console/testrunner"

GC.start
[Fiddle.dlopen(ENV.fetch("FORK_SERVER"))["serve"], Fiddle::Handle::DEFAULT["rb_thread_atfork"]].each do |address|
  Fiddle::Function.new(address, [], Fiddle::TYPE_VOID, need_gvl: true).call
end
Object.send(:remove_const, :Fiddle)

$0 = ENV.delete("FORK_ARGUMENTS")
load $0
