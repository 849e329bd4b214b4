# mrscope itself knows its commands, flags and values.
function __mrscope_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    for candidate in ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
        if test "$candidate" = :files
            __fish_complete_path "$typed"
        else
            echo $candidate
        end
    end
end
complete -c mrscope -f -a '(__mrscope_candidates)'
