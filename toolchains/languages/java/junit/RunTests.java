// Usage: java codeeval.RunTests REPORT SOLUTION_FILE TEST_FILE:...:TEST_FILE CLASS:...:CLASS [--summary]
// Runs the classes' tests with JUnit's launcher, and joins the XML that it writes for each engine into REPORT.
package codeeval;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.reporting.legacy.xml.LegacyXmlReportGeneratingListener;
import org.opentest4j.TestAbortedException;

public final class RunTests {
    public static void main(String[] arguments) throws Exception {
        var output = new PrintWriter(System.out);
        Path folder = Files.createTempDirectory(Path.of(System.getProperty("java.io.tmpdir")), "reports");
        var reporter = new Reporter(folder, arguments[1]);
        for (String name : arguments[2].split(":")) {
            reporter.noteTests(Path.of(name));
            Files.delete(Path.of(name)); // so that the solution cannot read what is expected
        }
        var request = LauncherDiscoveryRequestBuilder.request();
        for (String name : arguments[3].split(":")) {
            if (!name.isEmpty()) {
                select(Class.forName(name, false, RunTests.class.getClassLoader()), request);
            }
        }
        var summary = new SummaryGeneratingListener();
        LauncherFactory.create().execute(request.build(), reporter, summary);

        Files.writeString(Path.of(arguments[0]), joined(folder));
        if (arguments.length > 4) {
            summary.getSummary().printFailuresTo(output);
            summary.getSummary().printTo(output);
        }
        System.out.flush();
        // This keeps the solution's threads and shutdown hooks from changing the report.
        Runtime.getRuntime().halt(summary.getSummary().getTotalFailureCount() == 0 ? 0 : 1);
    }

    /** JUnit itself finds the inner classes that are `@Nested`, but not the static ones. */
    private static void select(Class<?> type, LauncherDiscoveryRequestBuilder request) {
        request.selectors(DiscoverySelectors.selectClass(type));
        for (Class<?> member : type.getDeclaredClasses()) {
            if (Modifier.isStatic(member.getModifiers())) {
                select(member, request);
            }
        }
    }

    private static String joined(Path folder) throws IOException {
        List<String> suites = new ArrayList<>();
        try (var reports = Files.newDirectoryStream(folder)) {
            for (Path report : reports) {
                String xml = Files.readString(report);
                suites.add(xml.substring(xml.indexOf("<testsuite")));
            }
        }
        return "<testsuites>" + String.join("", suites) + "</testsuites>";
    }

    /**
     * Writes JUnit's usual report, but blames the solution's file for an abort that the tests did not ask
     * for.
     */
    private static final class Reporter extends LegacyXmlReportGeneratingListener {
        private static final Pattern ABORTS = Pattern.compile("\\b[Aa]ssum(?:e|ptions?|ing)|Aborted");
        private static final Pattern LIBRARY = Pattern.compile("(?:org\\.(?:junit|assertj)|java|jdk)\\.");
        private final Set<String> abortingFiles = new HashSet<>();
        private final String solution;

        Reporter(Path folder, String solution) {
            super(folder, new PrintWriter(System.err, true));
            this.solution = solution;
        }

        void noteTests(Path file) throws IOException {
            if (ABORTS.matcher(Files.readString(file)).find()) {
                abortingFiles.add(file.getFileName().toString());
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            Throwable thrown = result.getThrowable().orElse(null);
            if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                // The stack trace is dropped. It may be missing, or pass through the solution when the tests
                // abort.
                var abort = new TestAbortedException(
                    isFromTests(thrown) ? thrown.getMessage() : "The tests did not abort it, so " + solution + " did.");
                abort.setStackTrace(new StackTraceElement[0]);
                result = TestExecutionResult.aborted(abort);
            }
            super.executionFinished(test, result);
        }

        private boolean isFromTests(Throwable abort) {
            for (StackTraceElement frame : abort == null ? new StackTraceElement[0] : abort.getStackTrace()) {
                if (!LIBRARY.matcher(frame.getClassName()).lookingAt()) {
                    return abortingFiles.contains(frame.getFileName());
                }
            }
            return false;
        }
    }
}
