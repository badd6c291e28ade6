package expr

import (
	"slices"

	"ringside/engine/internal/base/budget"
	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/fault"
	"ringside/engine/internal/cql/syntax"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/types"
)

const jsonHint = `Write JSON in this form: '{"id": 1, "name": "Ana"}'. Names and texts need straight double quotes. ` +
	`Write a backslash twice, a line break as \n, no comma before } or ], and no zero before a number.`

const jsonValueHint = `Write the JSON inside single quotes, and a text inside it in double quotes: ` +
	`from_json('"Ana"') or from_json('["a", "b"]').`

// JSONRow prepares the argument of INSERT JSON. From first on, there is one Ref for each of the table's columns. A
// column that the text leaves out is null, or unset if defaultUnset is given.
func (s *Scope) JSONRow(term syntax.Term, defaultUnset bool) (first Ref, err error) {
	text, err := s.Term(term, "[json]", types.Text)
	if err != nil {
		return NullRef, err
	}
	table, start := s.Table, Ref(len(s.known))
	for range table.Columns {
		if defaultUnset {
			s.Known(unset)
		} else {
			s.Known(nil)
		}
	}
	steps, isLate := &s.steps, s.isLate[text]
	if isLate {
		steps = &s.lateSteps
	}
	*steps = append(*steps, func(e *Env) error {
		value, err := operand{ref: text}.get(e)
		if err == nil {
			err = e.decodeRow(value, table, start)
		}
		if err == nil {
			return nil
		}
		if err = at(err, term); !isLate || budget.IsRefusal(err) {
			return err
		}
		for i := range table.Columns {
			e.failWhenUsed(start+Ref(i), err)
		}
		return nil
	})
	return start, nil
}

// decodeRow sets the values of the columns that a JSON object names.
func (e *Env) decodeRow(text []byte, table *schema.Table, first Ref) error {
	if IsAbsent(text) {
		text = []byte("null")
	}
	decoded, err := e.decodeJSON(text)
	object, isObject := decoded.(types.JSONObject)
	switch {
	case err != nil:
		return reword(err, "Could not decode JSON string as a map: %[2]s. (String was: %[1]s)", text).Hintf(jsonHint)
	case decoded == nil:
		return fault.Invalid.Errorf("Got null for INSERT JSON values").Hintf(jsonHint)
	case !isObject:
		return fault.Invalid.Errorf("Could not decode JSON string as a map: it is not an object. (String was: %s)",
			text).Unlike(difference.JSONWording).
			Hintf(`One INSERT writes one row, from one object: '{"id": 1, "name": "Ana"}'.`)
	}
	given := map[string]any{}
	// Of two keys for one column, Cassandra keeps the one whose case or quotes it has to change.
	for _, isChanged := range []bool{false, true} {
		for _, member := range object {
			if name := member.Name(); (name != member.Key) == isChanged {
				given[name] = member.Value
			}
		}
	}
	var refusal *fault.Error
	for i, column := range table.Columns {
		value, isGiven := given[column.Name]
		if !isGiven {
			continue
		}
		ref := first + Ref(i)
		switch e.bound[ref], err = column.Type.FromJSON(value); {
		case err == nil:
			e.noteLooseDates(column.Type, value)
		case slices.Contains(fault.From(err).Subject, types.WhenUsed):
			e.failWhenUsed(ref, err)
		case refusal != nil:
			return refusal.Unlike(difference.SeveralMistakes)
		default:
			refusal = reword(err, "Error decoding JSON value for %s: %s", column.Name)
		}
	}
	if refusal != nil {
		return refusal
	}
	if name, found := object.FirstUnknown(func(name string) bool { return table.Column(name) != nil }); found {
		return fault.Invalid.Errorf("JSON values map contains unrecognized column: %s", name).
			Hintf("%s", columnHint(table, name))
	}
	return nil
}

func (e *Env) decodeJSON(text []byte) (any, error) {
	if hasLoneSurrogate(string(text)) {
		e.Differs = difference.LoneSurrogate
	}
	return types.DecodeJSON(text)
}

// reword wraps the message of an error, which becomes the format's last argument.
func reword(cause error, format string, subject any) *fault.Error {
	known := fault.From(cause)
	if slices.Contains(known.Subject, types.NotAboutJSON) {
		return known
	}
	return known.Class.Errorf(format, subject, known.Message).Hintf("%s", known.Hint).Unlike(known.Differs)
}

func toJSONFunction(s *callSite) (*function, error) {
	t, err := s.firstType("any")
	return &function{params: []*types.Type{t}, result: types.Text, seesNulls: true,
		run: func(e *Env, args [][]byte) ([]byte, error) {
			if err := e.Budget.Hold(printCopies * t.PrintedBytes(args[0])); err != nil {
				return nil, err
			}
			if len(args[0]) == 0 && !t.IsText() && t != types.Blob {
				return []byte("null"), nil
			}
			return t.AppendJSON(nil, args[0]), nil
		}}, err
}

func fromJSONFunction(s *callSite) (*function, error) {
	if err := s.arity("text"); err != nil {
		return nil, err
	}
	if err := s.checkFixedTypes("text"); err != nil {
		return nil, fault.From(err).Hintf(jsonValueHint)
	}
	if s.want == nil {
		return nil, fault.Invalid.Errorf("%s() cannot be used in the selection clause of a SELECT statement", s.name).
			Hintf("It takes its type from the column that receives it, so it belongs in VALUES, SET or WHERE.")
	}
	return &function{params: []*types.Type{types.Text}, result: s.want,
		run: func(e *Env, args [][]byte) ([]byte, error) {
			decoded, err := e.decodeJSON(args[0])
			if err != nil {
				return nil, failure(fault.From(err).Hintf(jsonValueHint),
					"Could not decode JSON string '%s': ", args[0])
			}
			v, err := s.want.FromJSON(decoded)
			if err != nil {
				return nil, failure(err, "org.apache.cassandra.serializers.MarshalException: ")
			}
			e.noteLooseDates(s.want, decoded)
			return v, nil
		}}, nil
}

// jsonRow makes the one value of a row of SELECT JSON.
func jsonRow(columns []ResultColumn, values [][]byte) []byte {
	out := []byte{'{'}
	for i, column := range columns {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(types.AppendJSONName(out, column.Name), ": "...)
		out = column.Type.AppendJSON(out, values[i])
	}
	return append(out, '}')
}
