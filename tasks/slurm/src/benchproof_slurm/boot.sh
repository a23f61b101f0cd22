# Starts the daemons, as root of a new machine whose /etc is written.
set -e

# Waits for the daemon that was started last, and fails if that ends.
await_port() {
    until (: < "/dev/tcp/127.0.0.1/$1") 2> /dev/null; do
        kill -0 $!
        sleep 0.02
    done
}

start_node() {
    mkdir "/var/spool/slurm/$1"
    HWLOC_SYNTHETIC=pu:8 slurmd -D -N "$1" > /dev/null 2>&1 &
}

mkdir -p /var/{log,spool}/slurm /var/lib/{mysql,munge} /var/log/munge /{etc,run}/munge
mkdir -m 700 /run/mysqld
ln -s /tmp /var/tmp
chmod 600 /etc/slurm/slurmdbd.conf
# Slurm asks getaddrinfo for configured addresses, among which 127.0.0.1 does not count.
ip address add 127.0.0.2/8 dev lo
# Slurm sends each message in two writes, of which the second would wait 40 ms for an ACK.
ip route replace table local local 127.0.0.1 dev lo quickack 1

mungekey --create --keyfile /etc/munge/munge.key
munged --force

# Of the system's tables, slurmdbd needs only that for procedures. The socket is root's alone.
database=(mariadbd --no-defaults --user=root --datadir=/var/lib/mysql --skip-grant-tables
    --skip-networking --socket=/run/mysqld/mysqld.sock --innodb-log-file-size=8M
    --innodb-buffer-pool-size=32M --innodb-doublewrite=0 --innodb-file-per-table=0
    --innodb-use-native-aio=0 --innodb-stats-persistent=0 --aria-pagecache-buffer-size=4M
    --key-buffer-size=1M)
chmod 700 /var/lib/mysql
"${database[@]}" > /var/log/mariadb.log 2>&1 &
until [ -S /run/mysqld/mysqld.sock ]; do
    kill -0 $!
    sleep 0.02
done
{
    echo "CREATE DATABASE mysql; USE mysql;"
    grep -h '^CREATE TABLE IF NOT EXISTS proc ' /usr/share/{mysql,mariadb}/m*_system_tables.sql 2> /dev/null
} | mariadb --no-defaults --socket=/run/mysqld/mysqld.sock

slurmdbd -D > /dev/null 2>&1 &
await_port 6819
