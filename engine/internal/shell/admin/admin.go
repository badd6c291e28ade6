// Package admin holds the operator's commands. nodetool and sstabledump work as they do in Cassandra. sim does what
// an operator would do to the machines themselves, such as stopping one or cutting its network.
package admin

import (
	"slices"
	"strings"
	"text/tabwriter"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/event"
)

// command is one subcommand of sim or nodetool.
type command struct {
	name, arguments, summary string
	run                      func(*call) error
	// flags lists each flag's spellings, as in "-f|--force". One that ends in = takes a value.
	flags []string
}

// call is a command being carried out.
type call struct {
	req     *cluster.Request
	cluster *cluster.Cluster
	log     *event.Log
	client  Client
	// keyspace is the client's, or empty.
	keyspace string
	usage    string
	runsOn   syntax.Host
	args     []syntax.Word
	// flags holds the flags that were given. The key is a flag's first spelling, such as -f for --force.
	flags map[string]syntax.Word
	out   strings.Builder
}

// Run carries out a nodetool, sstabledump or sim command, and returns what it prints. The shell itself runs sim reset,
// sim generate and sim traffic.
func Run(req *cluster.Request, client Client, line *syntax.Line) (string, error) {
	c := &call{req: req, cluster: req.Cluster(), log: req.Log, runsOn: line.Host, args: line.Args}
	c.client, c.keyspace = client, client.Keyspace()
	c.flags = map[string]syntax.Word{}
	filtered, err := readFilters(line.Filters)
	if err != nil {
		return "", err
	}
	switch line.Name {
	case "sim":
		err = c.sim()
	case "nodetool":
		err = c.nodetool()
	default:
		c.usage = "sstabledump NODE KEYSPACE.TABLE [SSTABLE], or sstabledump FILE"
		err = c.sstabledump()
	}
	text := strings.TrimRight(c.out.String(), "\n")
	if err != nil {
		return text, blameLongDash(err, line.Args)
	}
	return filtered(text), nil
}

// blameLongDash explains the refusal of an option whose hyphens a word processor has joined.
func blameLongDash(err error, args []syntax.Word) error {
	for _, word := range args {
		if !word.Quoted && strings.IndexAny(word.Text, "–—−") == 0 {
			return fault.From(err).Hintf("%s starts with a long dash, as slides and word processors make them. "+
				"Type - or -- before an option.", word.Text)
		}
	}
	return err
}

// Subcommands lists the words that may follow sim or nodetool.
func Subcommands(tool string) []string {
	if tool == "sim" {
		return commandNames(simCommands())
	}
	return commandNames(nodetoolCommands())
}

func commandNames(commands []command) []string {
	names := make([]string, len(commands))
	for i, known := range commands {
		names[i] = known.name
	}
	return names
}

func lookUp(tool string, commands []command, name syntax.Word) (command, error) {
	names := commandNames(commands)
	if i := slices.Index(names, strings.ToLower(name.Text)); i >= 0 {
		return commands[i], nil
	}
	return command{}, fault.Usage.Errorf("%s: Found unexpected parameters: [%s]", tool, name.Text).
		Hintf("%sRun %s help to list the commands.", suggest.Phrase(name.Text, names), tool).At(name.Offset)
}

func (cmd command) usage(tool string) string {
	return strings.TrimSpace(tool + " " + cmd.name + " " + cmd.arguments)
}

// help lists a tool's commands, or explains the one that the argument names.
func (c *call) help(tool string, commands []command) error {
	if len(c.args) > 0 {
		cmd, err := lookUp(tool, commands, c.args[0])
		if err == nil {
			c.println(cmd.usage(tool) + "\n    " + cmd.summary)
		}
		return err
	}
	rows := make([][]string, len(commands))
	for i, cmd := range commands {
		rows[i] = []string{"    " + cmd.name, cmd.summary}
	}
	c.println("The " + tool + " commands are:")
	c.table(rows)
	c.println("\nSee '" + tool + " help <command>' for a command's arguments.")
	return nil
}

func (c *call) println(text string) {
	c.out.WriteString(text)
	c.out.WriteByte('\n')
}

// table prints rows in aligned columns.
func (c *call) table(rows [][]string) {
	w := tabwriter.NewWriter(&c.out, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		_, _ = w.Write([]byte(strings.Join(cells, "\t") + "\n")) // A strings.Builder cannot fail.
	}
	_ = w.Flush()
}
