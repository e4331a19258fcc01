/* Preloaded into a process, this refuses every connection and name lookup but those to the ports of
   127.0.0.1 in ALLOWED_PORTS, such as " 5432 6379 ", and lists the refused ones in REFUSED_LOG.
   It sits below Python, so it sees native libraries too. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static int refuse(const char *host, const char *port) {
    FILE *log = fopen(getenv("REFUSED_LOG"), "a");
    fprintf(log, "%s:%s\n", host, port ? port : "");
    fclose(log);
    errno = ENETUNREACH;
    return -1;
}

static int check(const struct sockaddr *address, socklen_t length) {
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "", listed[NI_MAXSERV + 2];
    if (!address || (address->sa_family != AF_INET && address->sa_family != AF_INET6)) return 0;
    getnameinfo(address, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    sprintf(listed, " %s ", port);
    if (!strcmp(host, "127.0.0.1") && strstr(getenv("ALLOWED_PORTS"), listed)) return 0;
    return refuse(host, port);
}

int connect(int socket, const struct sockaddr *address, socklen_t length) {
    return check(address, length) ?: REAL(connect)(socket, address, length);
}

ssize_t sendto(int socket, const void *data, size_t size, int flags,
               const struct sockaddr *address, socklen_t length) {
    return check(address, length) ?: REAL(sendto)(socket, data, size, flags, address, length);
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
    return check(message->msg_name, message->msg_namelen) ?: REAL(sendmsg)(socket, message, flags);
}

int getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                struct addrinfo **found) {
    if (!host || !strcmp(host, "127.0.0.1")) return REAL(getaddrinfo)(host, port, hints, found);
    refuse(host, port);
    return EAI_FAIL;
}
