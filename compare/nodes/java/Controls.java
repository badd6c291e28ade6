import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

import org.apache.cassandra.db.ReadCommand;
import org.apache.cassandra.net.Message;
import org.apache.cassandra.net.MessagingService;
import org.apache.cassandra.utils.Clock;

/**
 * Lets a comparison set a node's wall clock and lose its requests, through a file that controls.go describes.
 * Cassandra loads it as its clock, by the property cassandra.clock. Timeouts still follow real time.
 */
public class Controls implements Clock {
    private static final int TIME = 0, LOSSES = 8, KIND = 9;
    private final ByteBuffer file;
    private boolean filtering;

    public Controls() throws IOException {
        Path path = Path.of(System.getProperty("ringside.controls"));
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            file = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
        }
    }

    @Override public long nanoTime() { return System.nanoTime(); }

    @Override public synchronized long currentTimeMillis() {
        // The messaging service does not exist yet when the clock is made, so the filter waits for the first loss.
        if (!filtering && file.get(LOSSES) > 0) {
            filtering = true;
            new Thread(() -> MessagingService.instance().inboundSink.add(this::arrives)).start();
        }
        return file.getLong(TIME);
    }

    private synchronized boolean arrives(Message<?> message) {
        int kind = kindOf(message), losses = file.get(LOSSES), wanted = file.get(KIND);
        if (losses == 0 || kind == 0 || wanted != 0 && wanted != kind) return true;
        file.put(LOSSES, (byte) (losses - 1));
        return false;
    }

    /** The place of a request in RequestKinds of controls.go, or 0 for gossip, answers and the like. */
    private static int kindOf(Message<?> message) {
        switch (message.verb()) {
            case MUTATION_REQ: return 1;
            case READ_REQ: return ((ReadCommand) message.payload).isDigestQuery() ? 3 : 2;
            case RANGE_REQ: return 4;
            case READ_REPAIR_REQ: return 5;
            case HINT_REQ: return 6;
            case BATCH_STORE_REQ: return 7;
            case PAXOS_PREPARE_REQ: return 8;
            case PAXOS_PROPOSE_REQ: return 9;
            case PAXOS_COMMIT_REQ: return 10;
            case COUNTER_MUTATION_REQ: return 11;
            default: return 0;
        }
    }
}
