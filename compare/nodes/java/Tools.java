import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.security.Permission;
import java.util.Arrays;

/**
 * Runs Cassandra's own tools again and again in one process, because starting Java takes longer than they do.
 * A line of input is a class and its arguments, with tabs between them. The output ends with a zero byte and the status.
 */
@SuppressWarnings("removal")
public class Tools {
    private static volatile int status;

    public static void main(String[] ignored) throws Exception {
        System.setOut(new PrintStream(System.out, true, "UTF-8") {
            @Override public void close() { flush(); }
        });
        System.setErr(System.out);
        System.setSecurityManager(new SecurityManager() {
            @Override public void checkPermission(Permission permission) {}
            @Override public void checkPermission(Permission permission, Object context) {}
            @Override public void checkExit(int code) {
                status = code;
                throw new SecurityException("The tool has ended");
            }
        });
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split("\t");
            status = 1;
            try {
                Object arguments = Arrays.copyOfRange(words, 1, words.length);
                Class.forName(words[0]).getMethod("main", String[].class).invoke(null, arguments);
            } catch (InvocationTargetException e) {
                if (!(e.getCause() instanceof SecurityException)) e.getCause().printStackTrace();
            }
            System.out.println("\0" + status);
        }
        System.setSecurityManager(null);
        System.exit(0);
    }
}
