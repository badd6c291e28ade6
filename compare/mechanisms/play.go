package mechanisms

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ringside/compare/driver"
	"ringside/compare/nodes"
)

// side is a cluster of either kind. Its nodes are numbered from 1.
type side interface {
	addr(n int) string
	isUp(n int) bool
	setClock(now time.Time) error
	// settle waits for what goes on after a statement has been answered.
	settle(statement string) error
	// sim carries out a command of the simulator, without its first word. The clock has been set for a wait.
	sim(words []string) error
	// tool runs nodetool or sstabledump.
	tool(words []string) (printed string, failed bool, err error)
}

// player is the client that sends a script's commands to one side.
type player struct {
	side
	now         time.Time
	coordinator int
	level       string
	tracing     bool
}

// commandTime keeps the timestamps of commands apart by more than a server adds to break a tie.
const commandTime = time.Millisecond

// play returns the answer to each command.
func play(s side, script Script, start time.Time) (answers []string, err error) {
	p := &player{side: s, now: start, coordinator: 1}
	setUp := "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}"
	for _, command := range append([]string{setUp}, script.Commands...) {
		answer, err := p.answer(command)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", script.Name, command, err)
		}
		answers = append(answers, answer)
	}
	return answers[1:], nil
}

func (p *player) answer(command string) (string, error) {
	words := strings.Fields(strings.TrimSuffix(command, ";"))
	p.now = p.now.Add(commandTime)
	if words[0] == "sim" && words[1] == "wait" {
		p.now = p.now.Add(duration(words[2]))
	}
	if err := p.setClock(p.now); err != nil {
		return "", err
	}
	switch words[0] {
	case "CONSISTENCY":
		p.level = words[1]
	case "TRACING":
		p.tracing = words[1] == "ON"
	case "sim":
		if words[1] != "coordinator" {
			return "", p.sim(words[1:])
		}
		p.coordinator = number(words[2])
	case "nodetool", "sstabledump":
		printed, failed, err := p.tool(words)
		return gist(words, printed, failed), err
	default:
		return p.ask(command)
	}
	return "", nil
}

func number(node string) int { return int(node[1] - '0') }

func (p *player) ask(statement string) (string, error) {
	n := p.coordinator
	for standIn := 1; !p.isUp(n) && standIn <= mostNodes; standIn++ {
		n = standIn
	}
	conn, err := driver.Dial(p.addr(n))
	if err != nil {
		return "", err
	}
	defer conn.Close()
	if _, err := conn.Ask(driver.Request{Text: "USE ks"}); err != nil {
		return "", err
	}
	traced := p.tracing && strings.HasPrefix(statement, "SELECT")
	request := driver.Request{Text: statement, Consistency: p.level, Timestamp: p.now.UnixMicro(), Traced: traced}
	answer, err := conn.Ask(request)
	if err != nil {
		return "", err
	}
	text := answer.String()
	if traced && answer.TraceID != nil {
		counts, err := examined(conn, answer.TraceID)
		return text + counts, err
	}
	return text, p.settle(statement)
}

var examinedRows = regexp.MustCompile(`(?:Read|examined) (\d+) live rows?(?: and (\d+) tombstone)?`)

// examined adds up the live rows and tombstones in a trace.
func examined(conn *driver.Conn, id []byte) (string, error) {
	ask := func(query string) (*driver.Answer, error) {
		return conn.Ask(driver.Request{Text: query + " WHERE session_id = ?", Values: []driver.Value{{Bytes: id}}})
	}
	var live, tombstones int
	// Cassandra stores a trace in the background, and its duration last.
	err := nodes.Await("a trace", func() (bool, error) {
		session, err := ask("SELECT duration FROM system_traces.sessions")
		if err != nil || len(session.Rows) == 0 || session.Rows[0][0] == nil {
			return false, err
		}
		events, err := ask("SELECT activity FROM system_traces.events")
		for i := 0; err == nil && i < len(events.Rows); i++ {
			if counts := examinedRows.FindStringSubmatch(string(events.Rows[i][0])); counts != nil {
				rows, _ := strconv.Atoi(counts[1])
				dead, _ := strconv.Atoi(counts[2]) // It is 0 if the sentence has none.
				live, tombstones = live+rows, tombstones+dead
			}
		}
		return true, err
	})
	return fmt.Sprintf("examined %d live rows and %d tombstones\n", live, tombstones), err
}
