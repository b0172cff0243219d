package percentile

import "testing"

func TestOf(t *testing.T) {
	for _, c := range []struct {
		n     int
		share float64
		want  int
	}{
		{200, Median, 100}, {200, Above(Median), 101}, {200, 0.99, 198}, {200, 0, 1}, {200, 1, 200},
		{5, Median, 3}, {5, Above(Median), 3}, {1, Above(Median), 1}, {0, Median, 0},
	} {
		var falling []int
		for i := range c.n {
			falling = append(falling, c.n-i)
		}
		if got := Of(falling, c.share); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
