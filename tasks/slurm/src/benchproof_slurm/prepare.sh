# What the steps of a scenario may call.

as() {
    local user=$1
    shift
    (cd "/home/$user" && setpriv --reuid="$user" --regid="$user" --clear-groups \
        env HOME="/home/$user" USER="$user" LOGNAME="$user" "$@")
}

# submit USER ID ARGUMENT...: the request and the truth name the job by that id.
submit() {
    local user=$1 id=$2
    shift 2
    [ "$(as "$user" sbatch --parsable "$@")" = "$id" ]
}

# await ID PATTERN: until every task of the job shows such a state and reason.
await() {
    while squeue -h -r -t all -j "$1" -o "%T %r" | grep -qvE "^($2)"; do sleep 0.05; done
}
