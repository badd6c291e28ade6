package auth

import (
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/expr"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/types"
)

// ListRoles carries out LIST ROLES and LIST USERS.
func (c *Context) ListRoles(s *syntax.ListRoles) (*expr.Result, error) {
	roles, err := c.visibleRoles(s)
	if err != nil {
		return nil, err
	}
	if s.Users {
		return c.listUsers(roles), nil
	}
	options := types.MapOf(types.Text, types.Text)
	result := &expr.Result{Columns: []expr.ResultColumn{
		{Name: "role", Type: types.Text}, {Name: "super", Type: types.Boolean}, {Name: "login", Type: types.Boolean},
		{Name: "options", Type: options}, {Name: "datacenters", Type: types.Text},
	}}
	for _, role := range roles {
		result.Rows = append(result.Rows, [][]byte{
			[]byte(role.Name), types.BoolValue(role.Superuser),
			types.BoolValue(role.Login), options.Pack(nil), c.reach(role),
		})
	}
	return result, nil
}

func (c *Context) listUsers(roles []*Role) *expr.Result {
	result := &expr.Result{Columns: []expr.ResultColumn{
		{Name: "name", Type: types.Text}, {Name: "super", Type: types.Boolean}, {Name: "datacenters", Type: types.Text},
	}}
	for _, role := range roles {
		if role.Login {
			result.Rows = append(result.Rows,
				[][]byte{[]byte(role.Name), types.BoolValue(c.isSuperuser(role.Name)), c.reach(role)})
		}
	}
	return result
}

// reach says which datacenters a role can connect to.
func (c *Context) reach(role *Role) []byte {
	switch {
	case !role.Login:
		return []byte("n/a")
	case role.Datacenters == nil || c.isSuperuser(role.Name):
		return []byte("ALL")
	default:
		return []byte(strings.Join(role.Datacenters, ", "))
	}
}

func (c *Context) visibleRoles(s *syntax.ListRoles) ([]*Role, error) {
	of, seesAll := s.Of, c.holds(Describe, allRoles)
	if of.Name == "" {
		if seesAll {
			return c.roles, nil
		}
		of.Name = c.user
	}
	role, err := c.find(of, "<role %s> doesn't exist")
	if err != nil {
		return nil, err
	}
	if !seesAll && !c.inherits(c.user, of.Name) {
		return nil, notYours("roles granted to " + of.Name + " ")
	}
	roles := c.inheritedByName(of.Name)
	if s.NoRecursive || s.Users {
		roles = slices.DeleteFunc(roles, func(r *Role) bool {
			return r != role && !slices.Contains(role.MemberOf, r.Name)
		})
	}
	return roles, nil
}

func (c *Context) inheritedByName(name string) []*Role {
	inherited := c.inherited(name)
	return slices.DeleteFunc(slices.Clone(c.roles), func(r *Role) bool { return !slices.Contains(inherited, r) })
}

// ListPermissions carries out LIST PERMISSIONS. With nothing to list it returns no result, as
// Cassandra does.
func (c *Context) ListPermissions(s *syntax.ListPermissions) (*expr.Result, error) {
	matches := func(Resource) bool { return true }
	if s.Resource != nil {
		resource, err := c.resolve(s.Resource)
		if err == nil {
			err = c.checkExists(resource, "", s.Resource.Offset())
		}
		if err != nil {
			return nil, err
		}
		matches = func(granted Resource) bool {
			return granted == resource || !s.NoRecursive && resource.within(granted)
		}
	}
	roles, err := c.grantees(s.Of)
	if err != nil {
		return nil, err
	}
	result := &expr.Result{}
	for _, name := range []string{"role", "username", "resource", "permission"} {
		result.Columns = append(result.Columns, expr.ResultColumn{Name: name, Type: types.Text})
	}
	for _, role := range roles {
		for _, grant := range role.Grants {
			if !matches(grant.Resource) {
				continue
			}
			for _, name := range (grant.Permissions & Named(s.Permissions...)).Names() {
				result.Rows = append(result.Rows,
					[][]byte{[]byte(role.Name), []byte(role.Name), []byte(grant.Resource.String()), []byte(name)})
			}
		}
	}
	if result.Rows == nil {
		return nil, nil
	}
	return result, nil
}

func (c *Context) grantees(of syntax.Ident) ([]*Role, error) {
	if of.Name == "" {
		if !c.holds(Describe, allRoles) {
			return nil, notYours("everyone's permissions")
		}
		return c.roles, nil
	}
	if _, err := c.find(of, "<role %s> doesn't exist"); err != nil {
		return nil, err
	}
	if !c.inherits(c.user, of.Name) && !c.holds(Describe, onRole(of.Name)) {
		return nil, notYours(of.Name + "'s permissions")
	}
	return c.inheritedByName(of.Name), nil
}

func notYours(what string) error {
	return fault.Unauthorized.Errorf("You are not authorized to view %s", what).
		Hintf("A role can list its own, with OF and its name. Listing those of others takes DESCRIBE on ALL ROLES.")
}
