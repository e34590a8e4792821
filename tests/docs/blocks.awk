# Writes each fenced block of C or OpenCL C in a page to `prefix`-LINE.c or .cl, and an "output"
# block to the .out file of the last whole program before it.
!fenced && /^ *```/ {
    fenced = 1
    language = tolower($0)
    gsub(/[ `]/, "", language)
    file = ""
    if (language == "c")
        file = prefix "-" NR ".c"
    else if (language == "opencl")
        file = prefix "-" NR ".cl"
    else if (language == "output")
        file = (program == "" ? prefix "-" NR ".stray" : program ".out")
    else if (language ~ /^(|cl|c\+\+|cpp|h)$/)
        unmarked = prefix "-" NR ".stray"
    next
}
fenced && /^ *```/ { fenced = 0; unmarked = ""; next }
fenced && file != "" { print > file }
fenced && language == "c" && /^ *int main\(/ { program = file }
fenced && unmarked != "" && /cldag_[a-z_]*\(/ { print > unmarked }
