package seal

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/hitclaim/hitclaim/docs/golden"
)

func TestGoldenSealedPackets(t *testing.T) {
	pinned := golden.Bytes(t, "sealed.hex")
	for _, counter := range []uint64{0, 1<<32 + 5} {
		sender, receiver := aliceToBob(t, counter)
		want := pinned[fmt.Sprint("counter ", counter)]
		if got := sender.Seal(nil, []byte("hit")); !bytes.Equal(got, want) {
			t.Errorf("counter %d:\n got %x\nwant %x", counter, got, want)
		}
		wantOpen(t, receiver, want, nil)
	}
	if got := alice.Append(nil); !bytes.Equal(got, pinned["offer"]) || DecodeOffer([OfferSize]byte(got)) != alice {
		t.Errorf("the offer is %x", got)
	}
}
