// Replaces .NET's Debug class, whose failed Assert exits with 0 under Mono and dumps core under .NET.
namespace System.Diagnostics
{
    static class Debug
    {
        public static void Assert(bool condition, string message = "")
        {
            if (condition) return;
            Console.Error.WriteLine("Assertion failed. " + message);
            Environment.Exit(1);
        }

        public static void Fail(string message) { Assert(false, message); }
        public static void Write(object value) { }
        public static void WriteLine(object value, params object[] arguments) { }
    }
}
