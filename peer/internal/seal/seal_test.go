package seal

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
)

var (
	alice = Offer{Index: 0xa1a2, Secret: [secretSize]byte(bytes.Repeat([]byte{0x11}, secretSize))}
	bob   = Offer{Index: 0xb1b2, Secret: [secretSize]byte(bytes.Repeat([]byte{0x22}, secretSize))}
)

// aliceToBob returns the two ends of one direction, as they are when the next counter is the given one.
func aliceToBob(t testing.TB, counter uint64) (*Sender, *Receiver) {
	t.Helper()
	sender, _, errAlice := Agree(alice, bob)
	_, receiver, errBob := Agree(bob, alice)
	if err := errors.Join(errAlice, errBob); err != nil {
		t.Fatal(err)
	}
	sender.counter, receiver.window.next = counter, counter
	return sender, receiver
}

func wantOpen(t *testing.T, r *Receiver, packet []byte, want error) {
	t.Helper()
	if _, _, err := r.Open(bytes.Clone(packet)); !errors.Is(err, want) {
		t.Fatalf("Open(%x) = %v, want %v", packet, err, want)
	}
}

func TestReorderedPacketsOpenOnceAcrossCounterWraps(t *testing.T) {
	for _, start := range []uint64{0, 1<<16 - 500, 1<<32 - 500} {
		sender, receiver := aliceToBob(t, start)
		packets := make([][]byte, 1000)
		for i := range packets {
			packets[i] = sender.Seal(nil, []byte{byte(i), byte(i >> 8)})
		}
		highest := -1
		for _, i := range rand.New(rand.NewPCG(1, start)).Perm(len(packets)) {
			payload, newest, err := receiver.Open(bytes.Clone(packets[i]))
			if err != nil || !bytes.Equal(payload, []byte{byte(i), byte(i >> 8)}) || newest != (i > highest) {
				t.Fatalf("packet %d+%d after %d: %x, newest %v, %v", start, i, highest, payload, newest, err)
			}
			highest = max(highest, i)
		}
		for _, packet := range packets {
			wantOpen(t, receiver, packet, ErrReplayed)
		}
	}
}

func TestWindowAgreesWithASet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var w window
	seen, highest := map[uint64]bool{}, uint64(2*windowSize)
	w.admit(highest)
	seen[highest] = true
	for range 200_000 {
		counter := highest + 30 - random.Uint64N(windowSize+60)
		if random.IntN(500) == 0 {
			counter = highest + random.Uint64N(2*windowSize)
		}
		want := !seen[counter] && counter+windowSize > highest
		if got := w.admit(counter); got != want {
			t.Fatalf("admit(%d) after %d = %v", counter, highest, got)
		}
		seen[counter], highest = true, max(highest, counter)
	}
}

func TestDamagedPacketsFailAndChangeNothing(t *testing.T) {
	sender, receiver := aliceToBob(t, 0)
	packet := sender.Seal(nil, []byte("a claim"))
	for n := range len(packet) {
		want := errForged
		if n < Overhead {
			want = ErrMalformed
		}
		wantOpen(t, receiver, packet[:n], want)
	}
	for bit := range 8 * len(packet) {
		flipped, want := bytes.Clone(packet), errForged
		flipped[bit/8] ^= 1 << (bit % 8)
		if bit < 8 {
			want = ErrMalformed
		}
		wantOpen(t, receiver, flipped, want)
	}
	wantOpen(t, receiver, sender.Seal(nil, make([]byte, MaxPayload+1)), ErrMalformed)
	wantOpen(t, receiver, packet, nil)
}

func TestKeysDifferByDirectionAndSession(t *testing.T) {
	sender, own, err := Agree(alice, bob)
	if err != nil {
		t.Fatal(err)
	}
	_, later, err := Agree(NewOffer(bob.Index), alice)
	if err != nil {
		t.Fatal(err)
	}
	packet := sender.Seal(nil, nil)
	wantOpen(t, own, packet, errForged)
	wantOpen(t, later, packet, errForged)
	if _, _, err := Agree(alice, alice); !errors.Is(err, errForged) {
		t.Errorf("an echoed offer gives %v", err)
	}
}

func TestNothingIsAllocated(t *testing.T) {
	sender, receiver := aliceToBob(t, 0)
	buffer, payload := make([]byte, 0, MaxPacket), make([]byte, MaxPayload)
	allocs := testing.AllocsPerRun(100, func() {
		if _, _, err := receiver.Open(sender.Seal(buffer, payload)); err != nil {
			t.Fatal(err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations a packet", allocs)
	}
}

func FuzzOpen(f *testing.F) {
	sender, _ := aliceToBob(f, 0)
	f.Add(sender.Seal(nil, []byte("hit")))
	f.Add([]byte{Marker})
	f.Fuzz(func(t *testing.T, packet []byte) {
		sender, receiver := aliceToBob(t, 0)
		payload, _, err := receiver.Open(bytes.Clone(packet))
		if err != nil {
			wantOpen(t, receiver, sender.Seal(nil, nil), nil)
			return
		}
		sender.counter = receiver.window.next - 1
		if sealed := sender.Seal(nil, payload); !bytes.Equal(sealed, packet) {
			t.Fatalf("%x opened, but the sender makes %x", packet, sealed)
		}
	})
}
