NASTY_NAMES = ["<script>alert(1)</script>", "=1+1", r"\end{x}", '"""', "$a_b$ & 漢"]

_HEADER = ",".join('"' + name.replace('"', '""') + '"' for name in [*NASTY_NAMES, "y"])
_CLASSES = ["</script><b>", "'''", "{{ 7 * 7 }}"]
NASTY_TABLE = "\n".join(
    [_HEADER, *(f"{n % 3}.5,{n % 5},{n % 7},{n % 2},{n / 8},{_CLASSES[n % 3]}" for n in range(40))]
)
