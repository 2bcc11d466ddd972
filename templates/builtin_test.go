package templates

import (
	"path"
	"strings"
	"testing"
)

func TestABuiltinWithoutItsVariablesShowsSomeThatWork(t *testing.T) {
	for _, file := range builtinPaths() {
		template, _ := BuiltinTemplate(builtinName(file), path.Base(path.Dir(file)))
		_, err := template.Render(t.Context(), []Vars{{}})
		if err == nil {
			t.Fatalf("%s needs no variables", file)
		}
		_, example, _ := strings.Cut(err.Error(), "takes vars such as ")
		var vars Vars
		if err = vars.UnmarshalJSON([]byte(example)); err == nil {
			_, err = template.Render(t.Context(), []Vars{vars})
		}
		if err != nil {
			t.Errorf("%s with %q: %v", file, example, err)
		}
	}
}
