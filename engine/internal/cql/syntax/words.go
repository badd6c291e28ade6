package syntax

// Words lists the tokens of one command, except its strings. parts has those of each statement of a batch.
func Words(text string) (words []string, parts [][]string) {
	command, _ := Parse(text) // A command that does not parse still has tokens.
	switch s := command.Statement.(type) {
	case *Race:
		for i := range s.Commands {
			inner, _ := Words(text[s.Commands[i].Start:s.Commands[i].End])
			words = append(words, inner...)
		}
		return words, nil
	case *Line:
		words = []string{s.Name}
		for _, argument := range s.Args {
			words = append(words, argument.Text)
		}
		return words, nil
	case *Batch:
		for i, statement := range s.Statements {
			end := command.End
			if i+1 < len(s.Statements) {
				end = s.Statements[i+1].Offset()
			}
			parts = append(parts, tokenTexts(text[statement.Offset():end]))
		}
	}
	return tokenTexts(text), parts
}

func tokenTexts(text string) (texts []string) {
	for t := lex(text, 0); t.kind != tokenEOF; t = lex(text, t.end) {
		if t.kind != tokenString {
			texts = append(texts, text[t.start:t.end])
		}
	}
	return texts
}
