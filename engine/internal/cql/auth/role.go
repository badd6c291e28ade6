package auth

import (
	"reflect"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
)

const maxRoles = 1000

// Context is what the statements about roles and permissions work on. Each changes Access only if
// it succeeds.
type Context struct {
	*Access
	// Keyspace is the current one, and Lookup finds any keyspace, the system's included.
	Keyspace    string
	Lookup      func(name string) *schema.Keyspace
	Datacenters []string
	Warn        func(text string)
}

// CreateRole carries out CREATE ROLE and CREATE USER.
func (c *Context) CreateRole(s *syntax.CreateRole) error {
	if err := c.checkRolePermission(Create, allRoles); err != nil {
		return err
	}
	if s.Superuser != nil && *s.Superuser && !c.superuser {
		return needsSuperuser("Only superusers can create a role with superuser status")
	}
	role, err := c.withOptions(Role{Name: strings.Clone(s.Role.Name)}, &s.RoleOptions)
	switch {
	case err != nil:
		return err
	case role.Name == "":
		return fault.Invalid.Errorf("Role name can't be an empty string").
			Hintf("Give the role a name.").At(s.Role.Offset())
	case c.role(role.Name) != nil && s.IfNotExists:
		return nil
	case c.role(role.Name) != nil:
		return fault.Invalid.Errorf("%s already exists", role.Name).
			Hintf("Change it with ALTER ROLE, or write CREATE ROLE IF NOT EXISTS.").At(s.Role.Offset())
	case len(c.roles) >= maxRoles:
		return fault.Limit.Errorf("The simulator holds at most %d roles", maxRoles).Hintf("Drop one first.")
	}
	c.put(role)
	c.Created(onRole(role.Name))
	return nil
}

// AlterRole carries out ALTER ROLE and ALTER USER.
func (c *Context) AlterRole(s *syntax.AlterRole) error {
	if err := c.checkAlterRole(s); err != nil {
		return err
	}
	if reflect.ValueOf(s.RoleOptions).IsZero() {
		return fault.Invalid.Errorf("ALTER [ROLE|USER] can't be empty").
			Hintf("Say what changes, as in WITH LOGIN = true.").At(s.Role.Offset())
	}
	if s.IfExists && c.role(s.Role.Name) == nil {
		return nil
	}
	role, err := c.find(s.Role, "Role %s doesn't exist")
	if err == nil {
		role, err = c.withOptions(*role, &s.RoleOptions)
	}
	if err == nil {
		c.put(role)
	}
	return err
}

func (c *Context) checkAlterRole(s *syntax.AlterRole) error {
	switch {
	case s.Superuser != nil && c.inherits(c.user, s.Role.Name):
		return fault.Unauthorized.Errorf(
			"You aren't allowed to alter your own superuser status or that of a role granted to you").
			Hintf("LOGIN as another superuser to change it.")
	case s.Superuser != nil && !c.superuser:
		return needsSuperuser("Only superusers are allowed to alter superuser status")
	case c.superuser || s.Role.Name != c.user:
		return c.checkRolePermission(Alter, onRole(s.Role.Name))
	case s.Login != nil:
		return needsSuperuser("You aren't allowed to alter LOGIN")
	case s.Datacenters != nil:
		return needsSuperuser("Only superusers are allowed to alter access to datacenters.")
	}
	return nil
}

func (c *Context) withOptions(role Role, options *syntax.RoleOptions) (*Role, error) {
	switch {
	case options.Password != nil && options.HashedPassword != nil:
		return nil, fault.Syntax.Errorf("Options 'password' and 'hashed password' are mutually exclusive").
			Hintf("Give PASSWORD alone.")
	case options.HashedPassword != nil && !strings.HasPrefix(*options.HashedPassword, "$2"):
		return nil, fault.Invalid.Errorf("Invalid hashed password value. Please use jBcrypt.").
			Hintf("Give the password itself, with PASSWORD.")
	case options.HashedPassword != nil:
		return nil, fault.NotSimulated.Errorf("bcrypt hashes are not simulated").
			Hintf("Give the password itself, with PASSWORD.")
	case options.Custom != nil:
		return nil, fault.Invalid.Errorf("org.apache.cassandra.auth.CassandraRoleManager doesn't support OPTIONS").
			Hintf("OPTIONS is for custom role managers. Leave it out.")
	case len(options.CIDRs) > 0:
		return nil, fault.Invalid.Errorf("Invalid CIDR group(s): [%s]. Available CIDR Groups are: []",
			strings.Join(options.CIDRs, ", ")).
			Hintf("No groups of addresses are defined. Leave ACCESS FROM out.")
	}
	for _, name := range options.Datacenters {
		if !slices.Contains(c.Datacenters, name) {
			return nil, fault.Invalid.Errorf(
				"Invalid value(s) for DATACENTERS '[%s]',All values must be valid datacenters", name).
				Hintf("This cluster has %s.", strings.Join(c.Datacenters, ", "))
		}
	}
	if options.Datacenters != nil {
		// ALL DATACENTERS is an empty list, which this turns into nil.
		role.Datacenters = slices.Compact(slices.Sorted(slices.Values(options.Datacenters)))
	}
	if options.Password != nil {
		role.PasswordHash = hashPassword(role.Name, *options.Password)
	}
	if options.Login != nil {
		role.Login = *options.Login
	}
	if options.Superuser != nil {
		role.Superuser = *options.Superuser
	}
	return &role, nil
}

// DropRole carries out DROP ROLE and DROP USER.
func (c *Context) DropRole(s *syntax.DropRole) error {
	name := s.Role.Name
	if err := c.checkRolePermission(Drop, onRole(name)); err != nil {
		return err
	}
	role, err := c.find(s.Role, "%s doesn't exist")
	switch {
	case err != nil && s.IfExists:
		return nil
	case err != nil:
		return err
	case c.isSuperuser(name) && !c.superuser:
		return needsSuperuser("Only superusers can drop a role with superuser status")
	case name == c.user:
		return fault.Invalid.Errorf("Cannot DROP primary role for current login").
			Hintf("LOGIN as another role first.").At(s.Role.Offset())
	}
	for _, member := range c.roles {
		if slices.Contains(member.MemberOf, name) {
			c.put(member.without(name))
		}
	}
	c.roles = slices.DeleteFunc(slices.Clone(c.roles), func(r *Role) bool { return r == role })
	c.Dropped(onRole(name))
	return nil
}

// GrantRole makes one role a member of another, or ends that.
func (c *Context) GrantRole(s *syntax.GrantRole) error {
	if err := c.checkRolePermission(Authorize, onRole(s.Role.Name)); err != nil {
		return err
	}
	parent, err := c.find(s.Role, "%s doesn't exist")
	if err != nil {
		return err
	}
	member, err := c.find(s.Grantee, "%s doesn't exist")
	switch {
	case err != nil:
		return err
	case s.Revoke && member != parent && !slices.Contains(member.MemberOf, parent.Name):
		return fault.Invalid.Errorf("%s is not a member of %s", member.Name, parent.Name).
			Hintf("LIST ROLES OF %s NORECURSIVE shows what it was granted.", s.Grantee)
	case s.Revoke:
		c.put(member.without(parent.Name))
	case c.inherits(member.Name, parent.Name):
		return fault.Invalid.Errorf("%s is a member of %s", member.Name, parent.Name).
			Hintf("It has those permissions already.")
	case c.inherits(parent.Name, member.Name):
		return fault.Invalid.Errorf("%s is a member of %s", parent.Name, member.Name).
			Hintf("Membership cannot run in a circle.")
	default:
		next := *member
		next.MemberOf = append(slices.Clone(member.MemberOf), parent.Name)
		slices.Sort(next.MemberOf)
		c.put(&next)
	}
	return nil
}

// checkRolePermission is Check with the vaguer wording that Cassandra uses for roles.
func (c *Context) checkRolePermission(permission Permissions, resource Resource) error {
	err := c.Check(permission, resource)
	if err != nil {
		fault.From(err).Message = "User " + c.user +
			" does not have sufficient privileges to perform the requested operation"
	}
	return err
}

func needsSuperuser(message string) error {
	return fault.Unauthorized.Errorf("%s", message).Hintf("LOGIN as a superuser first.")
}
