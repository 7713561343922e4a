// Sample tests that use JUnit's common features. The classes that their run loads go into a class archive.
package codeeval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Rehearsal {
    @BeforeEach
    void setUp() {}

    @Test
    void values() {
        List<String> words = IntStream.range(0, 2).mapToObj(n -> "w" + n).sorted().collect(Collectors.toList());
        assertThat(words).hasSize(2).containsExactly("w0", "w1").containsExactlyInAnyOrder("w1", "w0");
        assertThat(String.format("%s %d", "a", 1)).isEqualTo("a 1");
        assertThat(Map.of(1, 2)).containsEntry(1, 2);
        assertThat(Optional.of(1)).isPresent();
        assertThat(new int[] {1}).containsExactly(1);
        assertThat(true).isTrue();
        assertThat(1.0).isEqualTo(1.0);
        assertThat(1).isEqualTo(2);
    }

    @Test
    void exceptions() {
        assertThrows(NumberFormatException.class, () -> Integer.parseInt("x"));
        assertThatExceptionOfType(RuntimeException.class).isThrownBy(() -> Integer.parseInt("x")).withMessage("");
    }

    @Disabled
    @Test
    void skipped() {}

    @Nested
    class Parameters {
        @ParameterizedTest
        @CsvSource({"1, 1", "1, 2"})
        void pairs(int expected, int actual) {
            assertEquals(expected, actual);
        }
    }

    public static class Vintage {
        @org.junit.Test
        public void differs() {
            org.junit.Assert.assertEquals(1, 2);
        }
    }
}
