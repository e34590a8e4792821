# Prints one row of run.sh's table, given `name` and `target`. Each line of input is
# "SIDE VALUE UNIT": first the measured side, and then any baselines, of which the best counts.
# For a unit in microseconds the ratio is the speed-up, as it is for a rate.
NR == 1 {
    measured = $2
    unit = $0
    sub(/^[^ ]+ [^ ]+ /, "", unit)
    in_microseconds = unit ~ /^us/
}

NR == 2 || (NR > 2 && (unit == "seconds" || in_microseconds ? $2 < base : $2 > base)) {
    against = $1
    base = $2
}

function ratio() {
    return in_microseconds ? base / measured : measured / base
}

function is_met(allowance) {
    if (target ~ /^<=/)
        return measured <= substr(target, 3) + 0
    if (target ~ /^>=/)
        return measured >= substr(target, 3) + 0
    if (target ~ /G$/)
        return measured / 1e9 >= target + 0
    if (split(target, allowance, "%,") == 2)
        return measured <= base * (1 + allowance[1] / 100) || measured <= base + allowance[2] / 1e6
    return ratio() >= target + 0
}

END {
    scale = 1
    if (unit == "seconds") {
        scale = 1e-3
        unit = "ms"
    } else if (base >= 1e7) {
        scale = 1e9
        unit = "G " unit
    }
    if (NR == 1)
        printf "%-28s %10.3f %10s  %-47s", name, measured / scale, "", unit
    else
        printf "%-28s %10.3f %10.3f  %-13s %-25s %7.3f", name, measured / scale, base / scale, unit,
            against, ratio()
    printf " %8s  %s\n", target, (target == "-" ? "" : is_met() ? "met" : "MISSED")
}
