#lang racket/base
;; A fork server with `racket` and rackunit loaded. It stands in for `racket -u SCRIPT ARGUMENT...`.
(require ffi/unsafe racket/string)

(for ([library '(racket racket/runtime-config (submod racket reader) rackunit rackunit/log syntax/modread)])
  (dynamic-require library #f))
(void (compile '(module warm-up racket
                  (require rackunit)
                  (define (f n) (for/list ([i n]) (match i [_ (check-within i i 1)]))))))
(collect-garbage)

((get-ffi-obj "serve" (ffi-lib (getenv "FORK_SERVER")) (_fun -> _void)))

(define words (string-split (getenv "FORK_ARGUMENTS") "\u1f"))
(random-seed (modulo (current-milliseconds) 2147483647))
(current-command-line-arguments (list->vector (cdr words)))
(dynamic-require (string->path (car words)) #f)
