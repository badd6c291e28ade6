package types

import (
	"encoding/binary"
	"encoding/hex"

	"ringside/engine/internal/base/fault"
)

// A version 1 UUID counts ticks of 100 ns from 1582-10-15.
const (
	// TicksPerMilli is the number of a timeuuid's clock ticks in a millisecond.
	TicksPerMilli = 10_000
	ticksAtEpoch  = 0x01b21dd213814000
	// FirstUUIDMillis and LastUUIDMillis are the first and the last whole millisecond that its 60 bits can hold.
	FirstUUIDMillis = -ticksAtEpoch / TicksPerMilli
	LastUUIDMillis  = (1<<60-ticksAtEpoch)/TicksPerMilli - 1
)

// TimeUUIDValue makes a version 1 UUID from ticks of 100 ns since 1970 and its last eight bytes.
func TimeUUIDValue(unixTicks int64, clockAndNode uint64) []byte {
	ticks := uint64(unixTicks + ticksAtEpoch)
	high := ticks<<32 | ticks>>16&0xffff0000 | 0x1000 | ticks>>48&0x0fff
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), high), clockAndNode)
}

// RandomUUIDValue makes a version 4 UUID from random bits.
func RandomUUIDValue(high, low uint64) []byte {
	high, low = high&^0xf000|0x4000, low>>2|1<<63
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), high), low)
}

// UUIDMillis returns the time in a version 1 UUID, in milliseconds since 1970.
func UUIDMillis(v []byte) int64 { return uuidTicks(v)/TicksPerMilli - ticksAtEpoch/TicksPerMilli }

func uuidVersion(v []byte) byte { return v[6] >> 4 }

func uuidTicks(v []byte) int64 {
	high := binary.BigEndian.Uint64(v)
	return int64(high&0x0fff<<48 | high&0xffff0000<<16 | high>>32)
}

func uuidText(v []byte) string {
	s := hexDigits(v)
	return s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:]
}

func hexDigits(v []byte) string { return hex.EncodeToString(v) }

func (t *Type) parseUUID(s string) ([]byte, error) {
	const uuidHint = "A uuid is 32 hex digits in groups of 8-4-4-4-12, such as %s."
	var v []byte
	if len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' {
		v, _ = hex.DecodeString(s[:8] + s[9:13] + s[14:18] + s[19:23] + s[24:])
	}
	switch {
	case len(v) != 16 && t == TimeUUID:
		return nil, fault.Invalid.Errorf("Unknown timeuuid representation: %s", s).Hintf(uuidHint, t.Example())
	case len(v) != 16:
		return nil, fault.Invalid.Errorf("Unable to make UUID from '%s'", s).Hintf(uuidHint, t.Example())
	case t == TimeUUID && uuidVersion(v) != 1:
		return nil, fault.Invalid.Errorf("TimeUUID supports only version 1 UUIDs").
			Hintf("This is a version %d UUID, which holds no time. Use now(), or make the column a uuid.",
				uuidVersion(v))
	}
	return v, nil
}
