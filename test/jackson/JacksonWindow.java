import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;

/**
 * IS1 windows through Jackson's Smile: an independent check of ours, and the peer for speed.
 *
 * <pre>
 * read         each input line is a window; prints its entries as "KEY=EXPIRY KEY=EXPIRY "
 * write        each input line is such entries; prints the sorted window
 * spell        each input line is "STYLE,STYLE" and then entries; prints them in those styles
 * bench COUNT  prints the median microseconds of hasLiveKey and recordKey at COUNT keys, as JSON
 * </pre>
 */
public final class JacksonWindow {
  private static final String MARKER = "IS1";
  private static final String PROPERTY = "polaris-idempotency-keys";
  private static final ObjectMapper MAPPER = new ObjectMapper(new SmileFactory());

  public static final class Entry {
    public String k;
    public long e;

    static Entry of(String key, long expiry) {
      Entry entry = new Entry();
      entry.k = key;
      entry.e = expiry;
      return entry;
    }
  }

  public static void main(String[] args) throws Exception {
    if (args[0].equals("bench")) {
      bench(Integer.parseInt(args[1]));
      return;
    }
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(switch (args[0]) {
        case "read" -> list(read(line));
        case "write" -> write(parse(line));
        case "spell" -> spell(line);
        default -> throw new IllegalArgumentException("unknown mode " + args[0]);
      });
    }
  }

  private static List<Entry> parse(String line) {
    List<Entry> entries = new ArrayList<>();
    for (String word : line.split(" ")) {
      String[] parts = word.split("=");
      if (parts.length == 2) {
        entries.add(Entry.of(parts[0], Long.parseLong(parts[1])));
      }
    }
    return entries;
  }

  private static String list(List<Entry> entries) {
    StringBuilder line = new StringBuilder();
    entries.forEach(entry -> line.append(entry.k).append('=').append(entry.e).append(' '));
    return line.toString();
  }

  private static List<Entry> read(String window) throws IOException {
    byte[] smile = Base64.getUrlDecoder().decode(window.substring(MARKER.length()));
    return Arrays.asList(MAPPER.readValue(smile, Entry[].class));
  }

  private static String write(List<Entry> entries) throws IOException {
    entries.sort(Comparator.<Entry>comparingLong(entry -> entry.e).thenComparing(entry -> entry.k));
    byte[] smile = MAPPER.writeValueAsBytes(entries);
    return MARKER + Base64.getUrlEncoder().withoutPadding().encodeToString(smile);
  }

  private static String spell(String line) throws IOException {
    List<String> styles = List.of(line.split(" ")[0].split(","));
    SmileFactory factory = new SmileFactory();
    factory.configure(SmileGenerator.Feature.CHECK_SHARED_NAMES, !styles.contains("spelt-names"));
    factory.configure(
        SmileGenerator.Feature.CHECK_SHARED_STRING_VALUES, styles.contains("shared-values"));
    factory.configure(SmileGenerator.Feature.WRITE_END_MARKER, styles.contains("end-marker"));
    ByteArrayOutputStream smile = new ByteArrayOutputStream();
    try (SmileGenerator out = factory.createGenerator(smile)) {
      out.writeStartArray();
      for (Entry entry : parse(line)) {
        spellEntry(out, entry, styles);
      }
      out.writeEndArray();
    }
    Base64.Encoder padded = Base64.getUrlEncoder();
    Base64.Encoder base64 = styles.contains("padding") ? padded : padded.withoutPadding();
    return MARKER + base64.encodeToString(smile.toByteArray());
  }

  private static void spellEntry(SmileGenerator out, Entry entry, List<String> styles)
      throws IOException {
    out.writeStartObject();
    for (String field : styles.contains("expiry-first") ? List.of("e", "k") : List.of("k", "e")) {
      out.writeFieldName(field);
      if (field.equals("k")) {
        out.writeString(styles.contains("upper-case") ? entry.k.toUpperCase(Locale.ROOT) : entry.k);
      } else if (styles.contains("big-integer")) {
        out.writeNumber(BigInteger.valueOf(entry.e));
      } else {
        out.writeNumber(entry.e);
      }
    }
    out.writeEndObject();
  }

  private static boolean hasLiveKey(Map<String, String> properties, String key, long now)
      throws IOException {
    for (Entry entry : read(properties.get(PROPERTY))) {
      if (now < entry.e && entry.k.equals(key)) {
        return true;
      }
    }
    return false;
  }

  private static Map<String, String> recordKey(
      Map<String, String> properties, String key, long expiry, long now) throws IOException {
    List<Entry> entries = new ArrayList<>(read(properties.get(PROPERTY)));
    entries.removeIf(entry -> entry.e <= now || entry.k.equals(key));
    entries.add(Entry.of(key, expiry));
    Map<String, String> result = new HashMap<>(properties);
    result.put(PROPERTY, write(entries));
    return result;
  }

  /** The window holds COUNT - 1 live keys, and the key looked up and recorded is a new one. */
  private static void bench(int count) throws Exception {
    long now = 1_767_225_600_000L;
    Random random = new Random(1);
    List<Entry> entries = new ArrayList<>();
    for (int i = 1; i < count; i++) {
      entries.add(Entry.of(new UUID(random.nextLong(), random.nextLong()).toString(), now + i));
    }
    Map<String, String> properties = Map.of(PROPERTY, write(entries));
    String key = new UUID(random.nextLong(), random.nextLong()).toString();
    double has = medianMicros(() -> hasLiveKey(properties, key, now));
    double record = medianMicros(() -> recordKey(properties, key, now + count, now));
    System.out.printf(Locale.ROOT,
        "{\"keys\":%d,\"has_live_key_us\":%.1f,\"record_key_us\":%.1f}%n", count, has, record);
  }

  /** Keeps the compiler from dropping a result that nobody reads. */
  private static volatile Object sink;

  private static double medianMicros(Callable<Object> work) throws Exception {
    for (long warm = System.nanoTime() + 3_000_000_000L; System.nanoTime() < warm; ) {
      sink = work.call();
    }
    long[] nanos = new long[501];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      sink = work.call();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[nanos.length / 2] / 1000.0;
  }
}
