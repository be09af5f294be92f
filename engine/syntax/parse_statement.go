package syntax

// foreignStatements start the statements that DuckDB has and we do not.
var foreignStatements = words(`ABORT ALTER ANALYSE ANALYZE ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT CONNECT COPY
	DEALLOCATE DELETE DESTROY DETACH DISCONNECT END EXECUTE EXPLAIN EXPORT FORCE IMPORT INSTALL LOAD MERGE PRAGMA
	PREPARE REGISTER RESET ROLLBACK SET START TRUNCATE UPDATE USE VACUUM`)

// foreignObjects are what else DuckDB can create and drop.
var foreignObjects = words(`EXTENSION EXTERNAL FUNCTION INDEX MACRO MATERIALIZED PERSISTENT RECURSIVE SCHEMA SECRET SECURE
	SEQUENCE TEMPORARY TRIGGER TYPE UNIQUE`)

func (p *parser) refuseForeignStatement() {
	if t := p.peek(); foreignStatements[t.key] || foreignQueries[t.key] || p.spark && sparkStatements[t.key] {
		unsupported(t.Span, t.key)
	}
}

func (p *parser) statement() Statement {
	p.refuseForeignStatement()
	var statement Statement
	var inserted Body
	switch {
	case p.is("CREATE"):
		statement = p.create()
	case p.is("DROP"):
		statement = p.drop()
	case p.is("INSERT"):
		insert := p.insert()
		if q := insert.Query; q.With == nil && q.OrderBy == nil && q.Limit == nil && q.Offset == nil {
			inserted = q.Body
		}
		statement = insert
	case p.is("(") || p.is("VALUES") || p.queryAt(p.at):
		statement = p.query()
	default:
		p.fail("a statement such as SELECT, WITH, CREATE or INSERT")
	}
	for _, value := range p.defaults {
		if Body(value.in) != inserted {
			failDefault(value.at)
		}
	}
	return statement
}

// tableOrView reads the kind of object that a CREATE or a DROP is about.
func (p *parser) tableOrView(verb *token) (view bool) {
	if t := p.peek(); foreignObjects[t.key] || p.spark && (t.key == "DATABASE" || t.key == "NAMESPACE") {
		object := t.key
		if next := p.ahead(1).key; next == "INDEX" || next == "VIEW" || next == "SECRET" {
			object += " " + next
		}
		unsupported(verb.Span.To(t.Span), verb.key+" "+object)
	}
	if view = p.accept("VIEW"); !view && !p.accept("TABLE") {
		p.fail("TABLE or VIEW" + p.afterPrevious())
	}
	return view
}

func (p *parser) drop() Statement {
	verb := p.next()
	drop := &Drop{View: p.tableOrView(verb), IfExists: p.accept("IF", "EXISTS"), Name: p.tableName()}
	if p.is(",") {
		invalid(p.peek().Span, "DROP takes one name.", "Write a DROP statement for each.")
	}
	if !p.accept("CASCADE") {
		p.accept("RESTRICT")
	}
	drop.Node = p.from(verb.Span.Start)
	return drop
}

func (p *parser) insert() *Insert {
	start := p.next().Span.Start
	p.refuse("INSERT OR REPLACE and INSERT OR IGNORE", "OR")
	if p.spark {
		p.refuse("INSERT OVERWRITE", "OVERWRITE")
	}
	p.expect("INTO")
	insert := &Insert{Table: p.tableName()}
	if p.accept("AS") {
		p.name("a name for the table")
	}
	if insert.ByName = p.accept("BY", "NAME"); !insert.ByName {
		p.accept("BY", "POSITION")
	}
	if p.is("(") && !p.queryAt(p.at) {
		insert.Columns = parenthesizedList(p, func() Name { return p.name("the name of a column") })
	}
	p.refuse("DEFAULT VALUES", "DEFAULT", "VALUES")
	p.refuse("OVERRIDING", "OVERRIDING")
	if !p.queryAt(p.at) && !p.is("VALUES") {
		p.fail("VALUES or SELECT")
	}
	insert.Query = p.query()
	p.refuse("ON CONFLICT", "ON", "CONFLICT")
	p.refuse("RETURNING", "RETURNING")
	insert.Node = p.from(start)
	return insert
}

func (p *parser) create() Statement {
	verb := p.next()
	c := Create{OrReplace: p.accept("OR", "REPLACE")}
	if p.spark {
		p.refuse("global temporary views", "GLOBAL")
	}
	if !p.accept("TEMP") {
		p.accept("TEMPORARY")
	}
	view := p.tableOrView(verb)
	conditionStart := p.start()
	if c.IfNotExists = p.accept("IF", "NOT", "EXISTS"); c.IfNotExists && c.OrReplace {
		invalid(p.from(conditionStart).Span, "OR REPLACE and IF NOT EXISTS contradict each other.", "Keep one of them.")
	}
	c.Name = p.tableName()
	table := &CreateTable{}
	if !view && p.is("(") && p.token(p.peek().partner+1).key != "AS" {
		p.tableDefinition(table)
		p.refuseTableOptions()
	} else {
		c.Aliases = p.optionalColumns()
		p.refuseTableOptions()
		p.expect("AS")
		c.Query = p.query()
	}
	if !view {
		p.refuse("WITH NO DATA", "WITH", "NO", "DATA")
		p.accept("WITH", "DATA")
		p.refuse("ON COMMIT DELETE ROWS", "ON", "COMMIT", "DELETE")
		p.accept("ON", "COMMIT", "PRESERVE", "ROWS")
	}
	c.Node = p.from(verb.Span.Start)
	if view {
		return &CreateView{c}
	}
	table.Create = c
	return table
}

var sparkTableOptions = words("CLUSTER CLUSTERED COMMENT LIKE LOCATION OPTIONS ROW STORED TBLPROPERTIES")

func (p *parser) refuseTableOptions() {
	if p.spark && p.accept("USING") {
		p.name("a format such as parquet")
	}
	if p.spark && sparkTableOptions[p.word(0)] {
		unsupported(p.peek().Span, p.word(0)+" in CREATE TABLE or VIEW")
	}
	p.refuse("PARTITIONED BY", "PARTITIONED", "BY")
	p.refuse("SORTED BY", "SORTED", "BY")
	p.refuse("options after WITH", "WITH", "(")
}

var tableConstraintStarts = words("CONSTRAINT PRIMARY UNIQUE CHECK FOREIGN")

func (p *parser) tableDefinition(table *CreateTable) {
	start := p.start()
	parenthesizedList(p, func() *CreateTable {
		if tableConstraintStarts[p.peek().key] {
			table.Constraints = append(table.Constraints, p.tableConstraint())
		} else {
			p.columnDefinition(table)
		}
		return table
	})
	if table.Columns == nil {
		invalid(p.from(start).Span, "A table needs at least one column.", "Write each column's name and type, as in (id INTEGER).")
	}
	checkConstraints(table.Constraints)
}

func checkConstraints(constraints []Constraint) {
	hasKey := false
	for _, c := range constraints {
		if c.Kind == PrimaryKey && hasKey {
			invalid(c.Span, "A table has at most one primary key.", "For a key of several columns, write PRIMARY KEY (a, b) after the columns.")
		}
		hasKey = hasKey || c.Kind == PrimaryKey
		Walk(c.Check, func(e Expr) bool {
			if _, ok := e.(*Subquery); ok {
				invalid(e.Pos(), "A CHECK cannot hold a subquery.", "Test the row's own columns, or use REFERENCES.")
			}
			return true
		})
	}
}

func (p *parser) columnDefinition(table *CreateTable) {
	column := ColumnDef{Name: p.name("the name of a column")}
	p.refuseColumnOptions()
	column.Type = p.typeName()
	for {
		p.refuseColumnOptions()
		start := p.start()
		named := p.constraintName()
		c := Constraint{Columns: []Name{column.Name}}
		switch t := p.peek(); {
		case p.accept("NULL"):
			continue
		case p.spark && t.key == "COMMENT":
			unsupported(t.Span, "COMMENT on a column")
		case p.accept("DEFAULT"):
			if column.Default != nil {
				invalid(t.Span, "This column already has a default.", "Keep one of them.")
			}
			column.Default = p.defaultValue()
			continue
		case p.accept("NOT"):
			p.expect("NULL")
			c.Kind = NotNull
		case p.is("REFERENCES"):
			p.references(&c)
		case p.keyOrCheck(&c):
		case named:
			p.fail("a constraint" + p.afterPrevious())
		case t.key == "AUTO_INCREMENT", t.key == "AUTOINCREMENT", t.key == "IDENTITY":
			invalid(t.Span, "DuckDB's SQL has no "+t.key+".", "Remove it, and give the numbers in the INSERT.")
		default:
			table.Columns = append(table.Columns, column)
			return
		}
		c.Node = p.from(start)
		table.Constraints = append(table.Constraints, c)
	}
}

// defaultValue reads an expression that stops before a NOT NULL.
func (p *parser) defaultValue() Expr {
	return p.chain("OR", func() Expr {
		return p.chain("AND", func() Expr { return p.operand(distinctLevel) })
	})
}

func (p *parser) chain(op string, operand func() Expr) Expr {
	defer p.endSubtree(p.subtree())
	start := p.start()
	e := operand()
	for p.accept(op) {
		e = p.operator(start, op, e, operand())
	}
	return e
}

func (p *parser) refuseColumnOptions() {
	p.refuse("generated columns", "GENERATED")
	p.refuse("generated columns", "AS", "(")
	p.refuse("COLLATE", "COLLATE")
	p.refuse("USING COMPRESSION", "USING", "COMPRESSION")
}

func (p *parser) constraintName() bool {
	named := p.accept("CONSTRAINT")
	if named {
		p.nameOrString("a name for the constraint")
	}
	return named
}

// keyOrCheck reads a constraint that columns and tables start alike.
func (p *parser) keyOrCheck(c *Constraint) bool {
	switch {
	case p.accept("PRIMARY"):
		p.expect("KEY")
		c.Kind = PrimaryKey
	case p.accept("UNIQUE"):
		c.Kind = Unique
	case p.accept("CHECK"):
		c.Kind, c.Check = Check, parenthesized(p, p.expression)
	default:
		return false
	}
	return true
}

func (p *parser) tableConstraint() Constraint {
	start := p.start()
	p.constraintName()
	var c Constraint
	foreign := p.accept("FOREIGN", "KEY")
	if !foreign && !p.keyOrCheck(&c) {
		p.fail("PRIMARY KEY, UNIQUE, CHECK or FOREIGN KEY")
	}
	if c.Kind != Check {
		c.Columns = parenthesizedList(p, p.columnName)
	}
	if foreign {
		p.references(&c)
	}
	c.Node = p.from(start)
	return c
}

func (p *parser) references(c *Constraint) {
	start := p.start()
	p.expect("REFERENCES")
	c.Kind, c.References, c.Referenced = ForeignKey, p.tableName(), p.optionalColumns()
	if c.Referenced != nil && len(c.Referenced) != len(c.Columns) {
		invalid(p.from(start).Span, "A foreign key must refer to as many columns as it has.", "List one column for each.")
	}
	for p.accept("ON", "DELETE") || p.accept("ON", "UPDATE") {
		if p.is("CASCADE") || p.is("SET") {
			invalid(p.peek().Span, "DuckDB's foreign keys cannot use CASCADE, SET NULL or SET DEFAULT.", "Remove the ON DELETE or ON UPDATE clause.")
		}
		if !p.accept("RESTRICT") {
			p.expect("NO", "ACTION")
		}
	}
}
