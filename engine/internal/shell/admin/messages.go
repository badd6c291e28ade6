package admin

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cluster"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/event"
)

const (
	holdArguments    = "NODE KIND [client=NAME]"
	deliverArguments = "[NODE KIND] [client=NAME]"
	dropArguments    = "NODE [KIND] [client=NAME]"
)

// takeMatch reads the kind and the client of a choice about messages, and leaves its nodes in the arguments.
func (c *call) takeMatch() (match cluster.Match, err error) {
	options := slices.IndexFunc(c.args, func(word syntax.Word) bool { return strings.Contains(word.Text, "=") })
	if options < 0 {
		options = len(c.args)
	}
	words, pairs := c.args[:options], c.args[options:]
	if last := len(words) - 1; last > 0 && !c.namesNodes(words[last]) {
		match.Verb = strings.ToLower(words[last].Text)
		if err := cluster.CheckVerb(match.Verb); err != nil {
			return match, fault.From(err).At(words[last].Offset)
		}
		words = words[:last]
	}
	c.args = words
	err = c.pairs(pairs, func(option, value string) (err error) {
		switch option {
		case "only":
			match.Verb = strings.Clone(strings.ToLower(value))
			return cluster.CheckVerb(match.Verb)
		case "client":
			match.Client, err = c.knownClient(value)
			return err
		case "at":
			return c.misused("at= works only between sim race and sim end")
		default:
			return c.misused("There is no option %s", option)
		}
	})
	return match, err
}

// namesNodes tells a list of nodes, right or wrong, from a kind of message. No kind has a digit or a comma.
func (c *call) namesNodes(word syntax.Word) bool {
	_, err := c.node(word)
	return err == nil || strings.ContainsAny(word.Text, "0123456789,")
}

// takeMatchOnNode is takeMatch for a command that needs one node and a kind.
func (c *call) takeMatchOnNode() (cluster.Match, error) {
	match, err := c.takeMatch()
	if err == nil {
		err = c.expect(1, 1)
	}
	if err != nil {
		return match, err
	}
	n, err := c.node(c.args[0])
	if err != nil {
		return match, err
	}
	if match.Verb == "" {
		return match, c.misused("The kind of message is missing").
			Hintf("The kinds are %s. Write: %s", event.List(cluster.Verbs), c.usage)
	}
	match.Node = n.Name
	return match, nil
}

func (c *call) hold() error {
	match, err := c.takeMatchOnNode()
	if err != nil {
		return err
	}
	if match.Verb == "hint" {
		return fault.NotSimulated.Errorf("A hint cannot be held").
			Hintf("Hints take no time here. To keep them back, use nodetool pausehandoff or sim split.")
	}
	return c.cluster.Hold(match, c.log)
}

func (c *call) deliver() error {
	read := c.takeMatchOnNode
	if len(c.args) == 0 || strings.Contains(c.args[0].Text, "=") {
		read = c.takeMatch
	}
	match, err := read()
	if err != nil {
		return err
	}
	if match.Node == "" {
		c.conclude("The network delivers %s now.", event.Count(c.cluster.DeliverAll(match.Client), "message"))
		return nil
	}
	if err := c.cluster.Deliver(match); err != nil {
		return err
	}
	c.conclude("The network delivers the %s message of %s now.", match.Verb, match.Node)
	return nil
}

func (c *call) drop() error {
	match, err := c.takeMatch()
	if err != nil {
		return err
	}
	return onNodes(func(cl *cluster.Cluster, n *cluster.Node, log *event.Log) error {
		match.Node = n.Name
		return dropOne(cl, n, match, log)
	})(c)
}

// dropOne loses a message in flight. If none fits, the node itself counts the loss where it can, so that the loss
// is drawn on the node and also meets the requests of background work.
func dropOne(c *cluster.Cluster, n *cluster.Node, match cluster.Match, log *event.Log) error {
	switch {
	case c.Has(match):
		log.Add(event.Event{
			Kind: event.Done, Text: "The network loses a message of " + n.Name + " that had not arrived yet.",
		})
		return c.Lose(match, log)
	case match.Client != "" || cluster.IsAnswer(match.Verb):
		return c.Lose(match, log)
	case match.Verb == "":
		c.Drop(n, log)
		return nil
	default:
		return c.DropOnly(n, match.Verb, log)
	}
}
