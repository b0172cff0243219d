package golden

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The declarations are read as text, which needs no build. So a type that is only spelt otherwise counts as changed.
func TestGoldenGoAPI(t *testing.T) {
	const root = "../.."
	var facts []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || slices.Contains(private, base)):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name != "main" {
			for _, line := range exported(file) {
				facts = append(facts, path.Dir(name)+": "+line)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(facts)
	Hold(t, "go-api.txt", slices.DeleteFunc(facts, func(fact string) bool { return !promised(fact) }))
}

// private names the folders that promise no API.
var private = []string{"internal", "testdata", "cmd", "docs"}

// unpromised matches the names that are exported only because the project's own packages share them. Go has no way to
// hide those, short of a folder above them all.
var unpromised = regexp.MustCompile(strings.Join([]string{
	`^(relay.*|claim/source|peer/tamper|verify/evidence):`,
	`^peer: \w+ \*?(Engine|Config|Create|Join|Driver|Output|Packet|MaxPacket|Game\.ClaimAsGiven|Invite\.Contacts)\b`,
	`^claim: \w+ \*?(History|HistorySize|Lag|Toll|Flight|Given|Blend|AppendPellets|Damage|Errorf|InRange|Points|Tally\.Add)\b`,
	`^claim: func \*?(\w+\.Rounded|Vitals\.After|Attack\.(Damage|Direct|Exposed|Fits|Flown|Parried|Retest|Sighted))\b`,
	`^claim: \w+ \*?(Walls|Mesh|MeshOf|View\.AppendMeshes|Fit|BlendHurtboxes|FirstAdded|Body\.(Bound|Fitted))\b`,
	`^claim: (func \*Attack\.(Source|Stopped)|type Attack has (Meshes|Unsure))\b`,
	`^claim: func \*?(Attack\.(Ahead|Claimed|Launch)|Trajectory\.Trace|Vitals\.Healed)\b`,
	`^claim/geom: \w+ \*?(Box|LerpAngle|Across|Between|Capsule\.\w+|Solid\.(Bound|Closes|HitBox|Nearest))\b`,
	`^claim/level: \w+ \*?(Carried|Moved|Scene\.Carried|Level\.PlaceFor)\b`,
	`^claim/rules: func \*(Rules\.Fastest|Weapon\.(Quickest|Straight))\b`,
	`^peer/(node|sidecar): func Check`,
}, "|"))

// ofLogs matches the part of package verify that is promised.
var ofLogs = regexp.MustCompile(`^verify: type (Ruling|Figures|Link) `)

func promised(fact string) bool {
	return ofLogs.MatchString(fact) || (!strings.HasPrefix(fact, "verify:") && !unpromised.MatchString(fact))
}

func exported(file *ast.File) (lines []string) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if decl.Recv != nil {
				receiver = types.ExprString(decl.Recv.List[0].Type) + "."
			}
			if decl.Name.IsExported() && (receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*"))) {
				lines = append(lines, "func "+receiver+decl.Name.Name+strings.TrimPrefix(spell(decl.Type), "func"))
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					lines = append(lines, describeType(spec)...)
				case *ast.ValueSpec:
					lines = append(lines, describeValues(decl.Tok, spec)...)
				}
			}
		}
	}
	return lines
}

// describeType gives a struct a line for each field, so that it may gain one. An interface may not gain a method.
func describeType(spec *ast.TypeSpec) []string {
	if !spec.Name.IsExported() {
		return nil
	}
	head := "type " + spec.Name.Name
	fields, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return []string{head + " " + spell(spec.Type)}
	}
	lines := []string{head + " struct"}
	for _, field := range fields.Fields.List {
		if len(field.Names) == 0 {
			lines = append(lines, head+" embeds "+spell(field.Type))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, head+" has "+name.Name+" "+spell(field.Type))
			}
		}
	}
	return lines
}

// describeValues gives the value of a string constant, since programs store and compare those. A limit may be raised.
func describeValues(keyword token.Token, spec *ast.ValueSpec) (lines []string) {
	for i, name := range spec.Names {
		line := keyword.String() + " " + name.Name
		if spec.Type != nil {
			line += " " + spell(spec.Type)
		}
		if i < len(spec.Values) {
			if literal, ok := spec.Values[i].(*ast.BasicLit); ok && literal.Kind == token.STRING {
				line += " = " + literal.Value
			}
		}
		if name.IsExported() {
			lines = append(lines, line)
		}
	}
	return lines
}

// spell prints a type without the names of parameters and results, on which no caller depends.
func spell(of ast.Expr) string {
	ast.Inspect(of, func(node ast.Node) bool {
		if f, ok := node.(*ast.FuncType); ok {
			dropNames(f.Params)
			dropNames(f.Results)
		}
		return true
	})
	return types.ExprString(of)
}

func dropNames(fields *ast.FieldList) {
	if fields == nil {
		return
	}
	var bare []*ast.Field
	for _, field := range fields.List {
		bare = append(bare, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
	}
	fields.List = bare
}
