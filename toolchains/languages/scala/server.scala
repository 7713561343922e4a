// A warm scalac. A new instance of the compiler spends most of its time reading the library, so one is kept
// for as long as programs stay in the empty package, from which their symbols can be removed again.
package codeeval_own

import java.io.{BufferedReader, InputStreamReader, PrintWriter, StringWriter}
import java.util.Base64

import scala.tools.nsc.reporters.ConsoleReporter
import scala.tools.nsc.{CompilerCommand, Global, Settings}

object WarmScalac {
  private val MostPrograms = 200

  private class Compiler(val flags: List[String]) {
    private val output = new StringWriter
    private val settings = new Settings(message => throw new IllegalArgumentException(message))
    new CompilerCommand(flags, settings)
    private val reporter = new ConsoleReporter(settings, Console.in, new PrintWriter(output))
    private val global = new Global(settings, reporter)
    // Scala 2.12 has renamed the method that prints the count of errors.
    private val summarise =
      List("printSummary", "finish").flatMap(name => reporter.getClass.getMethods.find(_.getName == name)).head
    private var programs = 0
    var reusable = true

    def compile(files: List[String]): (Int, String) = {
      output.getBuffer.setLength(0)
      global.reporter.reset()
      val run = new global.Run
      run.compile(files)
      global.reporter.flush()
      val failed = global.reporter.hasErrors
      summarise.invoke(reporter)
      global.enteringPhase(run.namerPhase) {
        val declared = global.rootMirror.EmptyPackageClass.info.decls
        declared.toList.foreach(declared.unlink)
      }
      programs += 1
      reusable = programs < MostPrograms && run.units.forall(!_.source.content.mkString.contains("package"))
      (if (failed) 1 else 0, output.toString)
    }
  }

  def main(arguments: Array[String]): Unit = {
    val requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"))
    var kept: Option[Compiler] = None
    System.out.println("ready")
    Console.withOut(System.err) {
      for (line <- Iterator.continually(requests.readLine()).takeWhile(_ != null)) {
        val (files, flags) = line.split(0x1f.toChar).toList.partition(_.endsWith(".scala"))
        val compiler = kept.filter(old => old.reusable && old.flags == flags).getOrElse(new Compiler(flags))
        kept = Some(compiler)
        val (status, output) = compiler.compile(files)
        System.out.println(status.toString + " " + Base64.getEncoder.encodeToString(output.getBytes("UTF-8")))
      }
    }
  }
}
