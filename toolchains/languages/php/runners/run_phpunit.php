<?php
// Usage: run_phpunit.php SETTINGS
// Runs the job's files of tests with PHPUnit, which writes JUnit XML. Composer need not have been run.

namespace Codeeval;

use PHPUnit\Runner\Version;

/** Loads a class from the project's file that is named after it, and loads what composer.json always wants. */
function autoloadProject(array $tests): void
{
    $files = [];
    $folders = new \RecursiveDirectoryIterator(getcwd(), \FilesystemIterator::SKIP_DOTS);
    foreach (new \RecursiveIteratorIterator($folders) as $path => $file) {
        if ($file->getExtension() === 'php' && !in_array($path, $tests, true)) {
            $files[strtolower($file->getBasename('.php'))][] = $path;
        }
    }
    spl_autoload_register(function (string $class) use ($files): void {
        $parts = explode('\\', $class);
        $name = array_pop($parts);
        $namespace = $parts ? '/\bnamespace\s+' . preg_quote(implode('\\', $parts), '/') . '\s*[;{]/i' : '//';
        foreach ($files[strtolower($name)] ?? [] as $path) {
            if (preg_match($namespace, file_get_contents($path))) {
                require_once $path;
                return;
            }
        }
    });
    if (!file_exists('vendor/autoload.php')) {
        is_dir('vendor') || mkdir('vendor');
        touch('vendor/autoload.php');
    }
    $composer = is_file('composer.json') ? json_decode(file_get_contents('composer.json'), true) : [];
    foreach ($composer['autoload']['files'] ?? [] as $path) {
        require_once $path;
    }
}

/**
 * Returns the project's bootstrap file. The rest of its configuration may be for another version of PHPUnit.
 */
function bootstrap(): string
{
    $files = array_filter(['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'], 'is_file');
    $configuration = $files ? @simplexml_load_file(reset($files)) : null;
    return (string) ($configuration['bootstrap'] ?? '');
}

/** PHPUnit 9 ignores attributes, so the two usual ones become the annotations that it reads. */
function annotate(string $file): void
{
    $attribute = '#\[(?:[\w\\\\]*\\\\)?(?:Test|DataProvider\([\'"](\w+)[\'"]\))\]';
    $annotated = preg_replace_callback("/(?:$attribute\s*)+/", function (array $found) use ($attribute): string {
        $tag = fn (array $one) => isset($one[1]) ? "@dataProvider $one[1]" : '@test';
        return '/** ' . preg_replace_callback("/$attribute/", $tag, $found[0]) . ' */ ';
    }, file_get_contents($file));
    file_put_contents($file, $annotated);
}

/** Removes the reply's own tests from the report, and blames the reply for a skip if the tests never skip. */
function corrected(string $report, array $reply, bool $testsSkip): string
{
    $document = new \DOMDocument();
    $document->loadXML($report);
    foreach (iterator_to_array($document->getElementsByTagName('testcase')) as $case) {
        $isNoTest = in_array($case->getAttribute('name'), ['Warning', 'Error'], true) && $case->getElementsByTagName('warning')->length;
        if ($isNoTest || in_array($case->getAttribute('file'), $reply, true)) {
            $case->parentNode->removeChild($case);
        }
    }
    foreach ($testsSkip ? [] : $document->getElementsByTagName('skipped') as $skipped) {
        $skipped->setAttribute('message', 'Skipped by ' . implode(' or ', $reply));
    }
    return str_replace(getcwd() . '/', '', $document->saveXML());
}

function main(array $settings): void
{
    set_include_path(get_include_path() . PATH_SEPARATOR . dirname($settings['autoloader'], 2));
    require $settings['autoloader'];
    $isVersion9 = version_compare(Version::series(), '10', '<');
    [$tests, $reply] = [array_map('realpath', $settings['tests']), array_map('realpath', $settings['reply'])];
    $texts = implode(array_map('file_get_contents', $tests));
    $testsSkip = (bool) preg_match('/markTest(Skipped|Incomplete)|[@[](requires|depends)/i', $texts);
    if ($isVersion9) {
        array_map(annotate(...), $tests);
    }
    $listed = implode(array_map(fn ($file) => '<file>' . htmlspecialchars($file) . '</file>', $tests));
    $configuration = tempnam(sys_get_temp_dir(), 'phpunit');
    $log = tempnam(sys_get_temp_dir(), 'junit');
    file_put_contents($configuration, "<phpunit><testsuites><testsuite name='tests'>$listed</testsuite></testsuites></phpunit>");
    $arguments = ['phpunit', '--configuration', $configuration, '--log-junit', $log, '--do-not-cache-result', '--dont-report-useless-tests'];
    if ($bootstrap = bootstrap()) {
        array_push($arguments, '--bootstrap', $bootstrap);
    }

    $destination = getcwd() . "/{$settings['report']}";
    $report = '';
    // The first shutdown function that calls `exit` is the last to run, so the reply's never run.
    register_shutdown_function(function () use ($destination, &$report): void {
        file_put_contents($destination, $report);
        exit;
    });
    $secret = getenv('CODEEVAL_SECRET');
    putenv('CODEEVAL_SECRET');
    unset($_SERVER['CODEEVAL_SECRET'], $_ENV['CODEEVAL_SECRET']);
    autoloadProject($tests);
    $status = $isVersion9
        ? (new \PHPUnit\TextUI\Command())->run($arguments, false)
        : (new \PHPUnit\TextUI\Application())->run($arguments);
    fwrite(STDERR, "\nreport-$secret start\n");
    $report = corrected(file_get_contents($log), $reply, $testsSkip);
    exit($status);
}

main(json_decode($argv[1], true));
