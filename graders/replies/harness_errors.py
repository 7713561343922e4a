"""Recognising the error text that a harness has stored in place of a reply."""

import re

_LONGEST = 20_000
_ERROR = re.compile(
    r"""Request\ generated\ an\ exception\b
      | (?:\w++\.)*+(?:API\w*|RateLimit|Authentication|BadRequest|InternalServer|ServiceUnavailable|Retry
           |Connect(?:ion)?|HTTP(?:Status)?|(?:Read|Connect)?Timeout|ContextWindowExceeded)(?:Error|Exception)[:\[(]
      | (?i:(?:<!doctype[^>]*+>\s*+)?<html[^>]*+>.{0,500}?<title>[^<]{0,60}?\b(?:429|50[0234]|52\d)\b)
      | HTTPS?ConnectionPool\(
      | Traceback\ \(most\ recent\ call\ last\):
      | \{\s*+["']error["']\s*+:
        (?=.{0,2000}(?:rate.?limit|quota|overloaded|api.?key|_error["']|context.length))
      | (?:\$ERROR\$|\[ERROR\]|<ERROR>|API_ERROR|Request\ timed\ out\.?|Connection\ error\.?)\Z
      | (?i:
          \[?(?:api\ (?:call\ |request\ )?(?:error|failed)|(?:request|generation|inference)\ failed)
          (?::|\]|\ with|\ after|\.?\Z)
        | error\ code:\ [45]\d\d\b
        | (?:http(?:\ error)?\ )?(?:429|5\d\d):?
          \ (?:client\ error|server\ error|too\ many|bad\ gateway|service\ un|internal|gateway)
        | \[?(?:error|exception|an\ error\ occurred)
          (?:\ (?:calling|during|generating|while)\ [\w\ ]{1,40})?[:\]]
          (?![^\n]{0,60}\ =\ )[^\n]{0,200}?
          (?:\bapi\b|rate.?limit|timed?\ ?out|connection|overloaded|quota|retries|request
            |\b(?:40[0-4]|429|5\d\d)\b)
      )
    """,
    re.VERBOSE | re.DOTALL,
)
_EXCEPTION = re.compile(
    r"""(?:\w++\.)*+\w*(?:Error|Exception)(?::\ |\(['"])(?!.*\ =\ )
      | '\w++'\Z
      | (?:\w++:\ )?(?:
          '[\w-]++'\ codec\ can't\ (?:en|de)code\b
        | '\w++'\ object\ (?:has\ no|is\ not|does\ not)\b
        | \[(?:Errno|WinError)\ -?\d++\]
        | [A-Z][\w\ ',]{1,60}:\ line\ \d++\ column\ \d++\ \(char\ \d++\)
        | \('Connection\ (?:aborted|broken)
        | (?:list|tuple|string)\ (?:index\ out\ of|indices\ must\ be)\b
        | name\ '\w++'\ is\ not\ defined | cannot\ access\ local\ variable\ ' | local\ variable\ '
        | (?:object|argument)\ of\ type\ ' | unsupported\ operand\ type | can\ only\ concatenate
        | expected\ string\ or\ bytes | cannot\ unpack\ non- | (?:too\ many|not\ enough)\ values\ to\ unpack
        | [\w.]++\(\)\ (?:got\ an\ unexpected|missing\ \d++\ required)
      )
    """,
    re.VERBOSE,
)
"""Matches the single line that `str` or `repr` makes of an exception raised in the harness itself."""


def is_harness_error(reply: str) -> bool:
    """Returns whether the text starts like the report of a failed request, and holds no block of code."""
    return len(reply) <= _LONGEST and "```" not in reply and _ERROR.match(reply.strip()) is not None


def is_exception(reply: str) -> bool:
    """Returns whether the text is an exception's message.

    A model that is asked for a value may answer with one.
    """
    text = reply.strip()
    return len(text) <= _LONGEST and "\n" not in text and _EXCEPTION.match(text) is not None


def is_placeholder(reply: str) -> bool:
    """Returns whether the text is a word that harnesses store for a missing reply."""
    return reply.strip().lower() in ("none", "null", "nan", "n/a", "error", "undefined")
