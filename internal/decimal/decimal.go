// Package decimal converts numbers of everyday size to and from text, with the
// results of strconv in under half of its time.
//
// Since 10ᵖ = 5ᵖ·2ᵖ, and 5ᵖ fits 64 bits up to p = 27, one exact multiplication or
// division of 128 bits converts such a number. Digits go eight at a time, as the
// bytes of one integer.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

const (
	fractionBits = 52 // of a float64
	exponentBias = 1023
	eachByte     = 0x0101010101010101
)

var powersOf5 = func() (powers [28]uint64) {
	powers[0] = 1
	for p := 1; p < len(powers); p++ {
		powers[p] = 5 * powers[p-1]
	}
	return powers
}()

// Digits returns the value and the number of the digits, up to eight, that begin
// at text[at]. It finds none in the last seven bytes of text.
func Digits(text []byte, at int) (value uint64, n int) {
	if at+8 > len(text) {
		return 0, 0
	}
	return leadingDigits(load(text, at))
}

// load returns eight bytes of text, in which a digit has become its value.
func load(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at:]) ^ '0'*eachByte }

// nonDigits has a bit set in the first byte of x that is above 9, and none before.
func nonDigits(x uint64) uint64 { return (x + 6*eachByte | x) & (0xf0 * eachByte) }

func leadingDigits(x uint64) (value uint64, n int) {
	n = bits.TrailingZeros64(nonDigits(x)) / 8
	half := uint(32-4*n) % 64 // Two shifts can push out all the bytes.
	return join(x << half << half), n
}

// join returns the number that eight digits make. Neighbours join into numbers of
// two digits, then four, then eight.
func join(x uint64) uint64 {
	x = x * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	x = x * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return x * (10000<<32 + 1) >> 32
}

// Parse reads the number that begins at text[at], such as -1.25 or 3.1E-2, and
// returns where it ends. If the result is not ok, the number is unusual or close
// to the end of text, and is left to strconv.
func Parse(text []byte, at int) (value float64, end int, ok bool) {
	const longest = 64 // no more is read
	if at+longest > len(text) {
		return 0, 0, false
	}
	sign := 1.0
	if text[at] == '-' {
		sign = -1
		at++
	}
	// The usual lengths have branches of their own, so that the processor can read
	// on before it has counted the digits.
	mantissa, n := uint64(text[at]-'0'), 1
	if mantissa > 9 || text[at+1] != '.' {
		mantissa, n = Digits(text, at)
	}
	if n == 0 || n == 8 {
		return 0, 0, false
	}
	at += n
	places := 0
	if text[at] == '.' {
		const maxBeforeEight, maxPlaces = math.MaxInt64 / 100_000_000, 24
		at++
		x := load(text, at)
		for ; nonDigits(x) == 0; x = load(text, at) {
			if mantissa > maxBeforeEight || places == maxPlaces {
				return 0, 0, false
			}
			mantissa, at, places = mantissa*1e8+join(x), at+8, places+8
		}
		digits, n := leadingDigits(x)
		overflow, shifted := bits.Mul64(mantissa, powersOf5[n]<<n)
		if overflow != 0 || shifted > math.MaxInt64 || places+n >= len(powersOf5) {
			return 0, 0, false
		}
		mantissa, at, places = shifted+digits, at+n, places+n
	}
	if text[at] == 'e' || text[at] == 'E' {
		negative := text[at+1] == '-'
		if negative || text[at+1] == '+' {
			at++
		}
		exponent, n := Digits(text, at+1)
		if negative {
			places += int(exponent)
		} else {
			places -= int(exponent)
		}
		if n == 0 || n == 8 || places < 0 || places >= len(powersOf5) {
			return 0, 0, false
		}
		at += 1 + n
	}
	return sign * divide(mantissa, places), at, true
}

// divide returns the float64 nearest to mantissa/10ᵖ.
func divide(mantissa uint64, p int) float64 {
	up, down := bits.LeadingZeros64(mantissa|1), bits.LeadingZeros64(powersOf5[p]|1)
	// The quotient has 62 or 63 bits, and its last says whether any were lost.
	quotient, remainder := bits.Div64(mantissa<<up>>2, mantissa<<up<<62, powersOf5[p]<<down)
	quotient |= min(remainder, 1)
	return float64(int64(quotient)) * math.Float64frombits(uint64(exponentBias+down-up-62-p)<<fractionBits)
}

// Append is strconv.AppendFloat(text, v, 'g', -1, 64): it writes the fewest digits
// that read back as v.
func Append(text []byte, v float64) []byte {
	size := math.Abs(v)
	if !(size >= 1e-4 && size < 1e6) { // Others have an exponent.
		return strconv.AppendFloat(text, v, 'g', -1, 64)
	}
	if v < 0 {
		text = append(text, '-')
	}
	d, places := shortest(size)
	var digits [24]byte
	binary.LittleEndian.PutUint64(digits[:], eightDigits(d/1e16))
	binary.LittleEndian.PutUint64(digits[8:], eightDigits(d/1e8%1e8))
	binary.LittleEndian.PutUint64(digits[16:], eightDigits(d%1e8))
	point, end := len(digits)-places, len(digits)
	for end > point && digits[end-1] == '0' {
		end--
	}
	text = AppendIndex(text, int(size))
	if end > point {
		text = append(append(text, '.'), digits[point:end]...)
	}
	return text
}

// shortest returns the d, with the most zeros at its end, for which d/10ᵖ reads
// back as v. It chooses p so that one to ten integers d do (Giulietti 2020).
func shortest(v float64) (d uint64, p int) {
	const log2, log2Shift = 78913, 18 // log₁₀ 2 as a fraction
	mantissa := math.Float64bits(v)&(1<<fractionBits-1) | 1<<fractionBits
	exponent := int(math.Float64bits(v)>>fractionBits) - exponentBias - fractionBits
	p = -(exponent * log2 >> log2Shift)
	// scale multiplies so many halves of v's last place by 10ᵖ.
	shift := uint(1-exponent-p) % 64
	scale := func(halves uint64) (whole, fraction uint64) {
		hi, lo := bits.Mul64(halves, powersOf5[p])
		return hi<<(-shift%64) | lo>>shift, lo << (-shift % 64)
	}
	below, _ := scale(2*mantissa - 1)
	most, _ := scale(2*mantissa + 1)
	d, fraction := scale(2 * mantissa)
	_, roundUp := bits.Add64(fraction, 1<<63-1, d&1) // to the even on a tie
	d += roundUp
	if tens := most / 10 * 10; tens > below {
		d = tens
	}
	return d, p
}

// AppendIndex appends a whole number that is not negative.
func AppendIndex(text []byte, n int) []byte {
	switch {
	case n < 10:
		return append(text, '0'+byte(n))
	case n >= 1e8:
		return strconv.AppendInt(text, int64(n), 10)
	}
	digits := eightDigits(uint64(n))
	zeros := bits.TrailingZeros64(digits^'0'*eachByte) / 8
	return binary.LittleEndian.AppendUint64(text, digits>>(8*zeros))[:len(text)+8-zeros]
}

// eightDigits returns the digits of n as bytes, the first lowest. It halves them
// into groups of four, two and one, dividing all the groups by one product.
func eightDigits(n uint64) uint64 {
	x := n/10000 | n%10000<<32
	hundreds := x * 10486 >> 20 & 0x0000007f0000007f
	x = hundreds | (x-100*hundreds)<<16
	tens := x * 103 >> 10 & 0x000f000f000f000f
	return tens | (x-10*tens)<<8 | '0'*eachByte
}
