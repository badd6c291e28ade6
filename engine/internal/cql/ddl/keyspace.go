package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/ring"
	"ringside/engine/internal/data/schema"
)

const (
	maxKeyspaceName = 48
	factorKey       = "replication_factor"
	simpleExample   = "{'class': 'SimpleStrategy', 'replication_factor': 3}"
)

func (c *Change) createKeyspace(s *syntax.CreateKeyspace) error {
	name, at := strings.Clone(s.Keyspace.Name), s.Keyspace.Offset()
	if err := c.Access.Check(auth.Create, auth.AllKeyspaces); err != nil {
		return err
	}
	switch {
	case !isPlainName(name):
		return invalid(at, `Keyspace name must not be empty and must contain alphanumeric or `+
			`underscore characters only (got "%s")`, name).Hintf(plainNameHint)
	case len(name) > maxKeyspaceName:
		return invalid(at, `Keyspace name must not be more than %d characters long (got %d characters for "%s")`,
			maxKeyspaceName, len(name), name).Hintf("Choose a shorter name.")
	case schema.IsSystem(name) && !c.isReplicatedSystem(name):
		return invalid(at, "System keyspace '%s' is not user-modifiable", name).Hintf("Choose another name.")
	}
	if err := checkKeyspaceProperties(s.Properties); err != nil {
		return err
	}
	exists := c.Catalog.Keyspace(name) != nil || schema.IsSystem(name)
	switch {
	case !slices.ContainsFunc(s.Properties, func(p syntax.Property) bool { return p.Name.Name == "replication" }):
		return invalid(at, "Missing mandatory option 'replication'").
			Hintf("Say how many copies to keep: WITH replication = %s", simpleExample)
	case exists && s.IfNotExists:
		return nil
	case exists:
		return fault.AlreadyExists.Errorf(`Cannot add existing keyspace "%s"`, name).About(name).
			Hintf("Write CREATE KEYSPACE IF NOT EXISTS to keep it as it is, or change it with ALTER KEYSPACE.").At(at)
	case len(c.Catalog.Keyspaces) >= maxKeyspaces:
		return tooMany(maxKeyspaces, "keyspaces")
	}
	keyspace, err := c.configure(schema.Keyspace{Name: name, DurableWrites: true}, s.Properties)
	if err != nil {
		return err
	}
	c.Catalog = c.Catalog.With(keyspace)
	c.Access.Created(auth.OnKeyspace(name))
	c.Access.Created(auth.OnFunctions(name))
	return nil
}

func (c *Change) alterKeyspace(s *syntax.AlterKeyspace) error {
	name := s.Keyspace.Name
	old := c.Catalog.Keyspace(name)
	if schema.IsSystem(name) {
		if !c.isReplicatedSystem(name) {
			return notModifiable(name, s.Keyspace.Offset())
		}
		old = c.Catalog.SystemKeyspace(name)
	}
	if err := c.Access.Check(auth.Alter, auth.OnKeyspace(name)); err != nil {
		return err
	}
	if err := checkKeyspaceProperties(s.Properties); err != nil || old == nil && s.IfExists {
		return err
	}
	if old == nil {
		return c.noSuchKeyspace(name, s.Keyspace.Offset())
	}
	keyspace, err := c.configure(*old, s.Properties)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(s.Properties, func(p syntax.Property) bool { return p.Name.Name == "replication" }) {
		c.checkFactor(keyspace, keyspace.Replication.Factor, "")
		for _, dc := range keyspace.Replication.Datacenters {
			c.checkFactor(keyspace, dc.Factor, dc.Name)
		}
	}
	if keyspace.Replication.Total() > old.Replication.Total() {
		c.warn("When increasing replication factor you need to run a full (-full) repair to distribute the data.")
	}
	c.Catalog = c.Catalog.With(keyspace)
	return nil
}

func checkKeyspaceProperties(properties []syntax.Property) error {
	if err := checkKnown(properties, "replication", "durable_writes"); err != nil {
		return err
	}
	for i := range properties {
		if p := (property{&properties[i]}); p.Name.Name == "replication" {
			options, err := p.entries(simpleExample)
			if _, hasClass := options["class"]; err != nil || len(options) > 0 && !hasClass {
				return cmp.Or(err, missingClass(p))
			}
		}
	}
	return nil
}

func missingClass(p property) error {
	return misconfigured(p.offset(), "Missing replication strategy class").
		Hintf("The map needs the key 'class', in lower case: %s", simpleExample)
}

func (c *Change) configure(keyspace schema.Keyspace, properties []syntax.Property) (*schema.Keyspace, error) {
	err := each(properties, func(given syntax.Property) (err error) {
		if p := (property{&given}); p.Name.Name == "replication" {
			keyspace.Replication, err = c.replication(&keyspace, p)
		} else {
			keyspace.DurableWrites, err = p.boolean()
		}
		return err
	})
	if err != nil {
		c.Warnings = nil
		return nil, err
	}
	return &keyspace, nil
}

// replication reads the replication map of a keyspace, which still has its earlier rule, if any.
func (c *Change) replication(keyspace *schema.Keyspace, p property) (none ring.Replication, err error) {
	options, err := p.entries(simpleExample)
	if err != nil {
		return none, err
	}
	class, given := options["class"]
	if !given {
		return none, missingClass(p)
	}
	delete(options, "class")
	full := qualifyClass(schema.StrategyPackage, class)
	switch ring.Strategy(strings.TrimPrefix(full, schema.StrategyPackage)) {
	case ring.Simple:
		return c.simpleReplication(keyspace, p, options)
	case ring.NetworkTopology:
		return c.topologyReplication(keyspace, p, options)
	case ring.Local:
		return none, invalid(p.keyOffset("class"),
			"Unable to use given strategy class: LocalStrategy is reserved for internal use.").
			Hintf("Use SimpleStrategy or NetworkTopologyStrategy.")
	default:
		return none, misconfigured(p.keyOffset("class"), "Unable to find replication strategy class '%s'", full).
			Hintf("%sThe classes are SimpleStrategy and NetworkTopologyStrategy, and their case matters.",
				suggest.Phrase(class, []string{string(ring.Simple), string(ring.NetworkTopology)}))
	}
}

func (c *Change) simpleReplication(
	keyspace *schema.Keyspace, p property, options map[string]string,
) (rule ring.Replication, err error) {
	if unknown := unknownKeys(options, factorKey); len(unknown) > 0 {
		return rule, unrecognizedOption(keyspace, p, ring.Simple, unknown[0]).
			Hintf("SimpleStrategy takes only 'replication_factor'. To name datacenters, use NetworkTopologyStrategy.")
	}
	rule = ring.Replication{Strategy: ring.Simple, Factor: max(keyspace.Replication.Factor, 1)}
	if text, given := options[factorKey]; given {
		if rule.Factor, err = parseFactor(text, p.keyOffset(factorKey)); err != nil {
			return rule, err
		}
	}
	c.checkFactor(keyspace, rule.Factor, "")
	return rule, nil
}

func (c *Change) topologyReplication(
	keyspace *schema.Keyspace, p property, options map[string]string,
) (rule ring.Replication, err error) {
	datacenters := c.Ring.Datacenters()
	slices.Sort(datacenters)
	known := append([]string{factorKey}, datacenters...)
	hasNoReplicas := func(name string) bool { return options[name] == "0" }
	if unknown := slices.DeleteFunc(unknownKeys(options, known...), hasNoReplicas); len(unknown) > 0 {
		return rule, unrecognizedOption(keyspace, p, ring.NetworkTopology, unknown[0]).
			Hintf("%sEach key names a datacenter, and this cluster has %s. "+
				"'replication_factor' stands for all of them.%s",
				suggest.Phrase(unknown[0], known), strings.Join(datacenters, ", "), c.resetHint(p, options))
	}
	expandFactor(options, keyspace.Replication, datacenters)
	rule.Strategy = ring.NetworkTopology
	for _, name := range datacenters {
		text, given := options[name]
		if !given {
			continue
		}
		factor, err := parseFactor(text, p.keyOffset(name))
		if err != nil && !strings.Contains(text, "/") {
			return rule, fault.From(err).Unlike(difference.OptionWording)
		} else if err != nil {
			return rule, err
		}
		if factor > 0 {
			rule.Datacenters = append(rule.Datacenters, ring.DatacenterFactor{Name: name, Factor: factor})
			c.checkFactor(keyspace, factor, name)
		}
	}
	if rule.Datacenters == nil {
		return rule, misconfigured(p.offset(), "Configuration for at least one datacenter must be present").
			Hintf("Give a datacenter some replicas, as in '%s': 3.", datacenters[0])
	}
	return rule, nil
}

// expandFactor applies 'replication_factor' to every datacenter that is not named. As in Cassandra,
// it never changes one that already had replicas.
func expandFactor(options map[string]string, previous ring.Replication, datacenters []string) {
	factor, given := options[factorKey]
	if len(options) == 0 {
		factor, given = strconv.Itoa(max(previous.Factor, 1)), true
	}
	for _, name := range datacenters {
		if _, named := options[name]; named || !given {
			continue
		}
		options[name] = factor
		if previous.Strategy == ring.NetworkTopology && previous.In(name) > 0 {
			options[name] = strconv.Itoa(previous.In(name))
		}
	}
}

func unrecognizedOption(keyspace *schema.Keyspace, p property, strategy ring.Strategy, key string) *fault.Error {
	return misconfigured(p.keyOffset(key), "Unrecognized strategy option {%s} passed to %s for keyspace %s",
		key, strategy, keyspace.Name)
}

func parseFactor(text string, offset int) (int, error) {
	const hint = "The replication factor is how many nodes keep a copy of each row, such as 3."
	factor, err := strconv.ParseInt(text, 10, 32)
	switch {
	case strings.Contains(text, "/"):
		return 0, misconfigured(offset, "Transient replication is not enabled on this node").Hintf(hint)
	case err != nil:
		return 0, misconfigured(offset, `For input string: "%s"`, text).Hintf(hint)
	case factor < 0:
		return 0, misconfigured(offset, "Replication factor must be non-negative, found %d", factor).Hintf(hint)
	}
	return int(factor), nil
}

// checkFactor warns of more replicas than there are nodes in a datacenter or, without one, in all.
func (c *Change) checkFactor(keyspace *schema.Keyspace, factor int, datacenter string) {
	nodes := 0
	for _, member := range c.Ring.Members {
		if datacenter == "" || member.DC == datacenter {
			nodes++
		}
	}
	if factor <= nodes {
		return
	}
	text := fmt.Sprintf("Your replication factor %d for keyspace %s is higher than the number of nodes %d",
		factor, keyspace.Name, nodes)
	if datacenter != "" {
		text += " for datacenter " + datacenter
	}
	c.warn(text)
}
