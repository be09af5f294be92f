package lessons

import (
	"bytes"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/windownotebook/window-notebook/cells"
)

const (
	base64LineBytes = 57     // 76 characters
	maxPlainLines   = 20_000 // of a file that is embedded as it is
)

// titleEscaper keeps a title's characters from being read as markup.
var titleEscaper = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", "&lt;", "#", `\#`, "& ", "& ", "&", "&amp;")

// Markdown writes the notebook in the lesson format, with its tables' files at the end. ReadMarkdown reads it back.
func (n Notebook) Markdown(files Files) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString(n.Heading() + "\n")
	for i, cell := range n.Cells {
		out.WriteByte('\n')
		if cell.Kind == PySparkCell && i > 0 && n.Cells[i-1].Kind == SQLCell {
			out.WriteString("<!-- cell -->\n\n") // or it would be the SQL's other form
		}
		out.WriteString(cell.markdown())
	}
	for _, table := range n.Tables {
		label, err := json.Marshal(tableLabel{table.Name, table.File, table.Options}) // it escapes >, so the comment cannot end early
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&out, "\n<!-- table %s -->\n", label)
		writeEmbedded(&out, table.File, files[table.Digest])
	}
	return out.Bytes(), nil
}

// Heading is the title as a line of Markdown.
func (n Notebook) Heading() string { return "# " + titleEscaper.Replace(n.Title) }

func (c NotebookCell) markdown() string {
	source := strings.ReplaceAll(c.Source, "\r\n", "\n")
	switch {
	case c.Kind == PySparkCell:
		return fenced("python id="+c.ID, source+"\n")
	case c.Kind == SQLCell && c.Dialect == cells.SparkDialect:
		return fenced("sql id="+c.ID+" dialect=spark", source+"\n")
	case c.Kind == SQLCell:
		return fenced("sql id="+c.ID, source+"\n")
	}
	source = trimProse(source)
	if plain := "<!-- cell id=" + c.ID + " -->\n\n" + source + "\n"; staysProse(plain, source) {
		return plain
	}
	return fenced("markdown id="+c.ID, source+"\n")
}

// staysProse reports whether a Markdown cell can stand bare in a lesson: it must read back as itself, leave
// what follows it alone, and hold no HTML that another viewer would obey.
func staysProse(written, source string) bool {
	trial, err := parseLesson(parseDocument("", []byte("# Title\n\n"+written+"\n```sql\n```\n")), embed.FS{})
	return err == nil && len(trial.Blocks) == 2 && trial.Blocks[0].Markdown.Source == source && trial.Blocks[1].Cell != nil &&
		EscapeHTML(source) == source
}

// fenced puts whole lines in a fence that none of them can close.
func fenced(info, lines string) string {
	longest, run := 2, 0
	for i := range len(lines) {
		if run++; lines[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + info + "\n" + lines + fence + "\n"
}

// writeEmbedded writes a file as it is if it is short and a fence keeps all its bytes, and else in base64.
func writeEmbedded(out *bytes.Buffer, file string, content []byte) {
	if utf8.Valid(content) && !bytes.ContainsAny(content, "\r\x00") && bytes.HasSuffix(content, []byte("\n")) && bytes.Count(content, []byte("\n")) <= maxPlainLines {
		language := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
		if !slices.Contains([]string{"csv", "tsv", "json", "jsonl"}, language) {
			language = "text"
		}
		out.WriteString(fenced(language, string(content)))
		return
	}
	out.WriteString("```base64\n")
	for line := range slices.Chunk(content, base64LineBytes) {
		out.Write(append(base64.StdEncoding.AppendEncode(out.AvailableBuffer(), line), '\n'))
	}
	out.WriteString("```\n")
}
