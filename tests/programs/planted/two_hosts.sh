# Runs its arguments as two ranks, on the hosts "first" and "second". Start it in network and UTS namespaces of
# its own. The second host has further ones, and a monotonic clock that is a day ahead.
set -eu

hostname first
unshare --net --uts sh -c 'hostname second; touch ready; exec sleep 600' &
holder=$!
trap 'kill $holder' EXIT
until [ -e ready ]; do sleep 0.01; done

ip link add near type veth peer name far netns $holder
configure='ip link set lo up; ip address add 10.9.0.$0/24 dev $1; ip link set $1 up'
sh -c "$configure" 1 near
nsenter --target $holder --net sh -c "$configure" 2 far

cat >agent <<END
#!/bin/sh
shift
exec nsenter --target $holder --net --uts unshare --time --monotonic 86400 --fork sh -c "\$*"
END
chmod +x agent
mpiexec --host 10.9.0.1,10.9.0.2 --mca plm_rsh_agent "$PWD/agent" --mca btl self,tcp -n 2 "$@"
