package stateparse

import (
	"cmp"
	"errors"
	"hash/maphash"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gns3kit/gns3kit/devicecfg/network"
)

// digestSeed differs in each run, so a digest that gets out cannot be tried against guesses.
var digestSeed = maphash.MakeSeed()

// store reads text as the field's type demands.
func store(field reflect.Value, value string) (err error) {
	switch target := field.Addr().Interface().(type) {
	case *netip.Addr:
		*target, err = parseAddress(value)
	case *netip.Prefix:
		*target, err = parsePrefix(value)
	case *network.Digest:
		*target = network.Digest(strconv.FormatUint(maphash.String(digestSeed, value), 36))
	case *bool:
		*target, err = strconv.ParseBool(value)
	case *int:
		before := *target
		if *target, err = strconv.Atoi(value); value[0] == '+' {
			*target += before
		}
	case *uint32:
		*target, err = parseAS(value)
	default:
		if field.Kind() == reflect.Slice {
			return add(field, value)
		}
		field.SetString(value)
	}
	return err
}

func add(list reflect.Value, value string) error {
	if value == "-" {
		list.SetZero()
		return nil
	}
	if numbers, isNumbers := reflect.TypeAssert[*[]int](list.Addr()); isNumbers {
		return addRanges(numbers, value)
	}
	element := reflect.New(list.Type().Elem()).Elem()
	if err := store(element, value); err != nil {
		return err
	}
	for i := range list.Len() {
		if list.Index(i).Equal(element) {
			return nil
		}
	}
	list.Set(reflect.Append(list, element))
	return nil
}

const maxVLAN = 4096

func addRanges(numbers *[]int, value string) error {
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == ' ' }) {
		from, to, _ := strings.Cut(part, "-")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, from))
		if firstErr != nil || lastErr != nil || last > maxVLAN {
			return errors.New("not a range")
		}
		for ; first <= last; first++ {
			*numbers = append(*numbers, first)
		}
	}
	slices.Sort(*numbers)
	*numbers = slices.Compact(*numbers)
	return nil
}

func parseAddress(value string) (netip.Addr, error) {
	value, _, _ = strings.Cut(value, "/")
	address, err := netip.ParseAddr(value)
	return address.WithZone("").Unmap(), err
}

func parsePrefix(value string) (netip.Prefix, error) {
	first, length := value, ""
	if at := strings.IndexAny(value, "/ "); at >= 0 {
		first, length = value[:at], strings.Trim(value[at:], "/ ")
	}
	address, err := netip.ParseAddr(first)
	if err != nil {
		return netip.Prefix{}, err
	}
	bits := address.BitLen()
	if mask, err := netip.ParseAddr(length); err == nil {
		var size int
		if bits, size = net.IPMask(mask.AsSlice()).Size(); size == 0 {
			return netip.Prefix{}, errors.New("a mask with a gap")
		}
	} else if length != "" {
		if bits, err = strconv.Atoi(length); err != nil {
			return netip.Prefix{}, err
		}
	}
	prefix := netip.PrefixFrom(address, bits)
	if !prefix.IsValid() {
		return prefix, errors.New("not a length")
	}
	return prefix, nil
}

func parseAS(value string) (uint32, error) {
	high, low, dotted := strings.Cut(value, ".")
	if !dotted {
		number, err := strconv.ParseUint(value, 10, 32)
		return uint32(number), err
	}
	upper, upperErr := strconv.ParseUint(high, 10, 16)
	lower, lowerErr := strconv.ParseUint(low, 10, 16)
	return uint32(upper<<16 | lower), errors.Join(upperErr, lowerErr)
}
