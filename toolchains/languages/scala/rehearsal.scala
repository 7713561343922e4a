// Uses the parts of the library that most programs use, so that their classes go into the archive for runs.
package codeeval_own

import scala.collection.mutable
import scala.util.Try

object Rehearsal {
  def main(arguments: Array[String]): Unit = {
    val words = "one two three".split(" ").toList.map(_.capitalize.reverse).sorted
    val lengths = for ((word, place) <- words.zipWithIndex if word.exists(_.isLetter)) yield word.length.toLong + place
    val counts = mutable.Map[String, Long]() ++= words.zip(lengths)
    val buffers = Seq(mutable.ArrayBuffer(1, 2), mutable.ListBuffer(3), mutable.Set(4), Vector(5), 6 until 9)
    val grouped = buffers.flatten.groupBy(_ % 5).toSeq.sortBy(_._1).toMap
    val text = new mutable.StringBuilder().append(lengths.foldLeft(BigInt(0))(_ + _)).append(math.abs(-1.5))
    val parsed = Try(Option(scala.io.StdIn.readLine()).getOrElse("").trim.toInt).toOption
    Try(assert(counts.toMap == Map("eno" -> 3L) && grouped.keySet == Set(0)))
    println(s"${text.mkString} $parsed ${Array(2, 1).sorted.distinct.sum} ${(lengths.max, words.head, true)}")
  }
}
