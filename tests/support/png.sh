# shellcheck shell=bash
# Writes small PNGs of any kind. Bytes are passed around as hexadecimal digits.

unhex() {
    printf '%b' "$(fold -w 2 <<<"$1" | sed 's/^/\\x/' | tr -d '\n')"
}

# chunk TYPE DATA. gzip's trailer starts with the same CRC, with its low byte first.
chunk() {
    local body crc
    body=$(printf %s "$1" | od -A n -t x1 | tr -d ' ')$2
    read -r -a crc < <(unhex "$body" | gzip | tail -c 8 | od -A n -t x1)
    printf '%08x%s' $((${#2} / 2)) "$body${crc[3]}${crc[2]}${crc[1]}${crc[0]}"
}

# zlib DATA stores up to 65,535 bytes without compressing them.
zlib() {
    local size=$((${#1} / 2)) low=1 high=0 byte
    for byte in $(fold -w 2 <<<"$1"); do
        low=$(((low + 16#$byte) % 65521)) high=$(((high + low) % 65521))
    done
    printf '780101%02x%02x%02x%02x%s%04x%04x' $((size & 255)) $((size >> 8)) $((~size & 255)) \
        $((~size >> 8 & 255)) "$1" "$high" "$low"
}

# png COLUMNS ROWS BITS COLOUR_TYPE DATA [CHUNKS]. Each row of DATA starts with a filter byte.
png() {
    local header
    header=$(chunk IHDR "$(printf '%08x%08x%02x%02x000000' "$1" "$2" "$3" "$4")")
    unhex "89504e470d0a1a0a$header${6:-}$(chunk IDAT "$(zlib "$5")")$(chunk IEND '')"
}
