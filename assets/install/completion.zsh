#compdef mrscope
# mrscope itself knows its commands, flags and values.
local -a candidates=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
compadd -S '' -- ${(M)candidates:#*=}
compadd -- ${candidates:#(:files|*=)}
if (( ${candidates[(Ie):files]} )); then _files; fi
(( compstate[nmatches] ))
