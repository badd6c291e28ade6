package ddl

import (
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/auth"
	"ringside/engine/internal/cql/syntax"
)

// This file refuses what a stock server has turned off: functions, aggregates, triggers and masks.

const noFunctionsHint = "User-defined functions run Java inside the server, so they are off on a stock server and " +
	"cannot be turned on here. Use the built-in functions, or compute in the application."

func (c *Change) createCode(s *syntax.CreateCode) error {
	if s.Object == syntax.TriggerObject {
		keyspace, err := c.existing(s.Table, auth.Alter, true)
		switch {
		case err != nil:
			return err
		case keyspace.Table(s.Table.Name) == nil:
			return invalid(s.Table.Offset(), "Table '%s' doesn't exist", s.Table.Name).
				Hintf("%s", keyspace.TableHint(s.Table.Name))
		}
		return invalid(s.Name.Offset(), "Trigger class '%s' couldn't be loaded", s.Uses).
			Hintf("A trigger is a Java class installed on every node, and there are none here. " +
				"Put the second write in a batch.")
	}
	name, err := c.qualify(s.Name)
	if err == nil {
		err = c.Access.Check(auth.Create, auth.OnFunctions(name.Keyspace))
	}
	switch {
	case err != nil:
		return err
	case s.Object == syntax.AggregateObject:
		return invalid(name.Offset(), "State function %s.%s doesn't exist", name.Keyspace, s.Uses).
			Hintf(noFunctionsHint)
	default:
		return invalid(s.Offset(), "User-defined functions are disabled in cassandra.yaml - set "+
			"user_defined_functions_enabled=true to enable").Hintf(noFunctionsHint)
	}
}

func (c *Change) dropCode(s *syntax.Drop) error {
	name := s.Name
	if s.Object == syntax.TriggerObject {
		name = s.Table
	}
	name, err := c.qualify(name)
	switch at := s.Name.Offset(); {
	case err != nil || s.IfExists:
		return err
	case s.Object == syntax.TriggerObject:
		return invalid(at, "Trigger '%s' on '%s' doesn't exist", s.Name.Name, name).Hintf("There are no triggers here.")
	case s.Object == syntax.AggregateObject:
		return invalid(at, "Aggregate '%s%s' doesn't exist", name, s.Parameters).Hintf(noFunctionsHint)
	default:
		return invalid(at, "Function '%s%s' doesn't exist", name, s.Parameters).Hintf(noFunctionsHint)
	}
}

func maskingDisabled(offset int) *fault.Error {
	return invalid(offset,
		"Cannot mask columns because dynamic data masking is not enabled. You can enable it with the "+
			"dynamic_data_masking_enabled property on cassandra.yaml").
		Hintf("Masked columns are off on a stock server, and cannot be turned on here.")
}
