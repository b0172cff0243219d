package delivery

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/hitclaim/hitclaim"

func TestBenchmarkDependenciesStayOutOfTheProduct(t *testing.T) {
	list := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, args...)...).Output()
		must(t, err)
		return string(out)
	}
	product := list(module+"/cmd/hitclaim", module+"/peer/node", module+"/relay")
	benchmark := list("-test", ".")
	for _, name := range []string{
		"github.com/xtaci/kcp-go", "github.com/klauspost/reedsolomon", "github.com/tjfoc/gmsm",
		"github.com/juju/ratelimit", module + "/peer/internal/bench",
	} {
		if strings.Contains(product, name) {
			t.Errorf("the product imports %s", name)
		}
		if !strings.Contains(benchmark, name) {
			t.Errorf("the benchmark does not import %s, so looking for it proves nothing", name)
		}
	}
}
