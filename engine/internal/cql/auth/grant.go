package auth

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

// Grant carries out GRANT and REVOKE of permissions.
func (c *Context) Grant(s *syntax.Grant) error {
	resource, err := c.resolve(&s.Resource)
	if err != nil {
		return err
	}
	applicable, class := resource.applicable()
	permissions := Named(s.Permissions...) & applicable
	if permissions == 0 {
		return fault.Syntax.Errorf("Resource type %s does not support any of the requested permissions", class).
			Hintf("On %s there are %s.", resource, applicable).At(s.Resource.Offset())
	}
	if err := c.checkGrantor(permissions, resource); err != nil {
		return err
	}
	role, err := c.find(s.Role, "Role %s doesn't exist")
	if err := cmp.Or(err, c.checkExists(resource, "Resource ", s.Resource.Offset())); err != nil {
		return err
	}
	isSystem := schema.IsSystem(resource.Keyspace) && !slices.Contains(schema.VirtualKeyspaces, resource.Keyspace)
	if isSystem && !s.Revoke && permissions&^Named("SELECT", "DESCRIBE", "ALTER") != 0 {
		return fault.Unauthorized.Errorf(
			"Granting permissions on system keyspaces is strictly limited, this operation is not permitted").
			Hintf("Only SELECT and ALTER can be granted there.").At(s.Resource.Offset())
	}
	had := role.granted(resource)
	next, needless, wording := had|permissions, had&permissions, "already"
	if s.Revoke {
		next, needless, wording = had&^permissions, permissions&^had, "not"
	}
	if needless != 0 {
		c.Warn(fmt.Sprintf("Role '%s' was %s granted %s on %s", role.Name, wording, needless, resource))
	}
	c.put(role.withGrant(resource, next))
	return nil
}

// checkGrantor lets nobody hand on more than they hold.
func (c *Context) checkGrantor(permissions Permissions, resource Resource) error {
	if err := c.Check(Authorize, resource); err != nil {
		return err
	}
	lacking := slices.DeleteFunc(permissions.Names(), func(name string) bool { return c.holds(Named(name), resource) })
	if len(lacking) == 0 {
		return nil
	}
	refusal := fault.From(c.Check(Named(lacking[0]), resource))
	if len(lacking) > 1 {
		refusal = refusal.Unlike(difference.SeveralMistakes) // Cassandra names one of them by chance.
	}
	return refusal
}

// resolve gives a resource as written its keyspace.
func (c *Context) resolve(written *syntax.Resource) (Resource, error) {
	resource := Resource{
		Kind: written.Kind, Keyspace: strings.Clone(written.Name.Keyspace), Name: strings.Clone(written.Name.Name),
	}
	switch written.Kind {
	case syntax.FunctionResource:
		return resource, fault.Invalid.Errorf("Resource <function %s> doesn't exist", written.Name).
			Hintf("User-defined functions are turned off, so there are none.").At(written.Offset())
	case syntax.MBeanResource:
		return resource, fault.NotSimulated.Errorf("JMX beans are not simulated").
			Hintf("Grant permissions on keyspaces, tables and roles.").At(written.Offset())
	case syntax.TableResource:
		if resource.Keyspace = cmp.Or(resource.Keyspace, c.Keyspace); resource.Keyspace == "" {
			return resource, schema.NoKeyspace().At(written.Offset())
		}
	}
	return resource, nil
}

// checkExists starts its refusal with the prefix.
func (c *Context) checkExists(resource Resource, prefix string, offset int) error {
	if resource.Kind == syntax.RoleResource {
		_, err := c.find(syntax.Ident{Pos: syntax.Pos(offset), Name: resource.Name}, prefix+"<role %s> doesn't exist")
		return err
	}
	keyspace := c.Lookup(resource.Keyspace)
	var hint string
	switch {
	case resource.Keyspace == "":
		return nil
	case keyspace == nil:
		hint = "DESCRIBE KEYSPACES lists the keyspaces."
	case resource.Kind != syntax.TableResource || keyspace.Table(resource.Name) != nil:
		return nil
	case c.Lookup(resource.Name) != nil:
		hint = "A name alone means a table. For the keyspace, write ON KEYSPACE " + resource.Name + "."
	default:
		hint = keyspace.TableHint(resource.Name)
	}
	return fault.Invalid.Errorf("%s%s doesn't exist", prefix, resource).Hintf("%s", hint).At(offset)
}
