// Package auth holds roles and their permissions, as Cassandra does with PasswordAuthenticator and
// CassandraAuthorizer turned on.
package auth

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
)

// Role is a user or a group of users. It is immutable once it is part of an Access.
type Role struct {
	Name             string
	Login, Superuser bool
	// PasswordHash is empty if the role has no password.
	PasswordHash string
	// MemberOf is sorted.
	MemberOf []string
	// Datacenters is nil if the role may connect to all of them.
	Datacenters []string
	// Grants are sorted by path.
	Grants []*Grant
}

// Grant is what one role may do with one resource.
type Grant struct {
	Resource    Resource
	Permissions Permissions
}

// FirstUser is the superuser that a new cluster has. Its password is the same as its name.
const FirstUser = "cassandra"

// Roles are a cluster's roles, sorted by name. A change makes a new list, so a copy is a checkpoint.
type Roles []*Role

// NewRoles has the first user alone.
func NewRoles() Roles {
	return Roles{{Name: FirstUser, Login: true, Superuser: true, PasswordHash: hashPassword(FirstUser, FirstUser)}}
}

// Access is the roles as one user meets them during one command.
type Access struct {
	roles     Roles
	user      string
	superuser bool
}

// As gives the access of a user who has logged in.
func (r Roles) As(user string) Access {
	a := Access{roles: r, user: user}
	a.superuser = a.isSuperuser(user)
	return a
}

// IsOwnSuperuser reports whether the user is a superuser without the help of another role. Every read and write asks.
func (r Roles) IsOwnSuperuser(user string) bool {
	for _, role := range r {
		if role.Superuser && role.Name == user {
			return true
		}
	}
	return false
}

// hashPassword stands in for bcrypt, which is slow on purpose and needs a random salt.
func hashPassword(role, password string) string {
	sum := sha256.Sum256([]byte(role + "\x00" + password))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Roles includes the changes that the user has made.
func (a *Access) Roles() Roles { return a.roles }

// CheckLogin refuses a user who may not connect to a node in the given datacenter.
func (r Roles) CheckLogin(name, password, datacenter string) error {
	a := r.As(name)
	role := a.role(name)
	switch {
	case role == nil || role.PasswordHash != hashPassword(name, password):
		return fault.Unauthorized.Errorf("Provided username %s and/or password are incorrect", name).
			Hintf("Names and passwords are case-sensitive. The first superuser is: LOGIN cassandra 'cassandra'")
	case !role.Login:
		return fault.Unauthorized.Errorf("%s is not permitted to log in", name).
			Hintf("A role can log in only after ALTER ROLE %s WITH LOGIN = true.", spelling.QuoteName(name))
	case role.Datacenters != nil && !slices.Contains(role.Datacenters, datacenter) && !a.superuser:
		return fault.Unauthorized.Errorf("You do not have access to this datacenter (%s)", datacenter).
			Hintf("The role may connect only to %s. Choose a node there with sim coordinator.",
				strings.Join(role.Datacenters, ", "))
	}
	return nil
}

// Check refuses a user who lacks one permission on a resource.
func (a *Access) Check(permission Permissions, resource Resource) error {
	if a.holds(permission, resource) {
		return nil
	}
	_, target, _ := resource.spellings()
	refusal := fault.Unauthorized.Errorf("User %s has no %s permission on %s or any of its parents",
		a.user, permission, resource).
		Hintf("A superuser can allow it: GRANT %s ON %s TO %s;", permission, target, spelling.QuoteName(a.user))
	if resource.Kind == syntax.TableResource && permission&(Select|Modify) != 0 {
		refusal.Hint += " That covers every partition: no permission is narrower than a table."
	}
	return refusal
}

func (a *Access) holds(permission Permissions, resource Resource) bool {
	if a.superuser {
		return true
	}
	for _, role := range a.inherited(a.user) {
		for _, grant := range role.Grants {
			// A grant on ALL KEYSPACES leaves out the system's.
			if grant.Permissions&permission != 0 && resource.within(grant.Resource) &&
				(grant.Resource != AllKeyspaces || !schema.IsSystem(resource.Keyspace)) {
				return true
			}
		}
	}
	return false
}

// Created gives the user every permission on a resource that it has just made.
func (a *Access) Created(resource Resource) {
	if role := a.role(a.user); role != nil {
		permissions, _ := resource.applicable()
		resource.Keyspace, resource.Name = strings.Clone(resource.Keyspace), strings.Clone(resource.Name)
		a.put(role.withGrant(resource, permissions))
	}
}

// Dropped revokes every permission on a resource and on what lay inside it.
func (a *Access) Dropped(resource Resource) {
	gone := func(g *Grant) bool { return g.Resource.within(resource) }
	for _, role := range a.roles {
		if slices.ContainsFunc(role.Grants, gone) {
			next := *role
			next.Grants = slices.DeleteFunc(slices.Clone(role.Grants), gone)
			a.put(&next)
		}
	}
}

func (a *Access) search(name string) (int, bool) {
	return slices.BinarySearchFunc(a.roles, name, func(r *Role, name string) int {
		return strings.Compare(r.Name, name)
	})
}

func (a *Access) role(name string) *Role {
	if i, found := a.search(name); found {
		return a.roles[i]
	}
	return nil
}

// find is role for a name that a statement gave. The refusal is format with that name in it.
func (a *Access) find(name syntax.Ident, format string) (*Role, error) {
	if role := a.role(name.Name); role != nil {
		return role, nil
	}
	var names []string
	for _, role := range a.roles {
		names = append(names, role.Name)
	}
	return nil, fault.Invalid.Errorf(format, name.Name).
		Hintf("%sLIST ROLES shows the roles, and CREATE ROLE makes one.",
			suggest.Phrase(name.Name, names)).At(name.Offset())
}

// put adds or replaces a role, in a new list.
func (a *Access) put(role *Role) {
	a.roles = slices.Clone(a.roles)
	if i, found := a.search(role.Name); found {
		a.roles[i] = role
	} else {
		a.roles = slices.Insert(a.roles, i, role)
	}
	a.superuser = a.isSuperuser(a.user)
}

// inherited lists a role and all that it is a member of, however indirectly.
func (a *Access) inherited(name string) []*Role {
	var roles []*Role
	if role := a.role(name); role != nil {
		roles = append(roles, role)
	}
	for i := 0; i < len(roles); i++ {
		for _, parent := range roles[i].MemberOf {
			if role := a.role(parent); !slices.Contains(roles, role) {
				roles = append(roles, role)
			}
		}
	}
	return roles
}

func (a *Access) inherits(member, name string) bool {
	return slices.Contains(a.inherited(member), a.role(name))
}

func (a *Access) isSuperuser(name string) bool {
	return slices.ContainsFunc(a.inherited(name), func(r *Role) bool { return r.Superuser })
}

// granted is what the role itself was given on exactly this resource.
func (r *Role) granted(resource Resource) Permissions {
	for _, grant := range r.Grants {
		if grant.Resource == resource {
			return grant.Permissions
		}
	}
	return 0
}

// withGrant copies the role with exactly these permissions on a resource.
func (r *Role) withGrant(resource Resource, permissions Permissions) *Role {
	next := *r
	at, found := slices.BinarySearchFunc(r.Grants, resource.Path(), func(g *Grant, path string) int {
		return strings.Compare(g.Resource.Path(), path)
	})
	later := r.Grants[at:]
	if found {
		later = later[1:]
	}
	var grant []*Grant
	if permissions != 0 {
		grant = []*Grant{{resource, permissions}}
	}
	next.Grants = slices.Concat(r.Grants[:at], grant, later)
	return &next
}

// without copies the role, no longer a member of parent.
func (r *Role) without(parent string) *Role {
	next := *r
	next.MemberOf = slices.DeleteFunc(slices.Clone(r.MemberOf), func(name string) bool { return name == parent })
	return &next
}
