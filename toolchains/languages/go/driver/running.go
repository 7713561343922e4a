package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// mostBytes is more than a job may bring back, so that a flood of output still exceeds the job's limit.
const mostBytes = 33 << 20

// An event is a line of test2json's output.
type event struct {
	Action, Test, Output string
}

// runSuites returns the exit status. It writes a report only if every test has started.
func runSuites(reportFile string) (status int) {
	plan, err := os.ReadFile(planFile)
	check(err)
	check(os.Remove(planFile))
	var suites []suite
	check(json.Unmarshal(plan, &suites))
	var report []byte
	for _, tests := range suites {
		// A panic ends the executable, which is then started again for the tests that are left.
		for started := 0; started < len(tests.Names) && len(report) < mostBytes; {
			lines, state := tests.run(started)
			more, isFinished, output := progress(lines, tests.Names[started:])
			if len(lines) < mostBytes && (more == 0 || (state.Success() && !isFinished)) {
				os.Remove(reportFile)
				return endedEarly(state, output)
			}
			if !state.Success() {
				status = 1
			}
			report, started = append(report, lines...), started+more
		}
	}
	check(os.RemoveAll(reportFile))
	check(os.WriteFile(reportFile, report, 0o644))
	return status
}

// run starts the executable without its first tests, and returns the events and how it ended.
func (s suite) run(started int) ([]byte, *os.ProcessState) {
	executable, err := filepath.Abs(s.Executable)
	check(err)
	verbose := "-test.v"
	if hasRelease(20) {
		verbose += "=test2json"
	}
	reading, writing, err := os.Pipe()
	check(err)
	tests, converter := exec.Command(executable, verbose), exec.Command(prepared("test2json"), "-p", s.Folder)
	tests.Dir, tests.Stdout, tests.Stderr = s.Folder, writing, writing
	tests.Env = append(tests.Environ(), "GODEBUG="+s.Settings, "CODEEVAL_STARTED="+strings.Repeat(".", started))
	converter.Stdin = reading
	events, err := converter.StdoutPipe()
	check(err)
	check(converter.Start())
	check(tests.Start())
	reading.Close()
	writing.Close()
	lines, err := io.ReadAll(io.LimitReader(events, mostBytes))
	check(err)
	if len(lines) == mostBytes {
		tests.Process.Kill()
		converter.Process.Kill()
	}
	converter.Wait()
	tests.Wait()
	return lines, tests.ProcessState
}

// progress returns how many of the tests have started in their order, whether all have ended, and the output.
func progress(lines []byte, names []string) (started int, isFinished bool, output string) {
	var printed strings.Builder
	ended := 0
	for decoder := json.NewDecoder(bytes.NewReader(lines)); ; {
		var next event
		if decoder.Decode(&next) != nil {
			return started, ended >= len(names), printed.String()
		}
		printed.WriteString(next.Output)
		switch next.Action {
		case "run":
			if started < len(names) && next.Test == names[started] {
				started++
			}
		case "pass", "fail", "skip":
			if next.Test != "" && !strings.Contains(next.Test, "/") {
				ended++
			}
		}
	}
}

func endedEarly(state *os.ProcessState, output string) int {
	const shown = 100_000
	if len(output) > shown {
		output = output[:shown]
	}
	fmt.Fprint(os.Stderr, output)
	if state.ExitCode() < 0 {
		fmt.Fprintln(os.Stderr, state)
		return 1
	}
	return state.ExitCode()
}
