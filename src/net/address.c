#include "net/address.h"

#include <arpa/inet.h>
#include <glib.h>
#include <string.h>

typedef struct {
    uint8_t prefix[16];
    unsigned bits;
} Block;

static bool in_block(const uint8_t *address, const Block *block) {
    unsigned whole = block->bits / 8, rest = block->bits % 8;
    return memcmp(address, block->prefix, whole) == 0 &&
           (!rest || (address[whole] ^ block->prefix[whole]) >> (8 - rest) == 0);
}

static bool ipv4_is_private(const uint8_t *address) {
    static const Block blocks[] = {
        {{0}, 8},                 // "this network", which reaches this machine
        {{10}, 8},                // private
        {{100, 64}, 10},          // carrier-grade NAT and VPNs
        {{127}, 8},               // loopback
        {{168, 63, 129, 16}, 32}, // Azure's agent for its own machines
        {{169, 254}, 16},         // link-local, with the clouds' metadata services
        {{172, 16}, 12},          // private
        {{192, 0, 0}, 24},        // protocol assignments
        {{192, 168}, 16},         // private
        {{198, 18}, 15},          // benchmarking
        {{224}, 3},               // multicast, reserved and broadcast
    };
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        if (in_block(address, &blocks[i]))
            return true;
    return false;
}

static bool ipv6_is_private(const uint8_t *address) {
    // Each of these is followed by the IPv4 address that it stands for.
    static const Block wrappers[] = {
        {{[10] = 0xFF, 0xFF}, 96},      // IPv4-mapped
        {{0x00, 0x64, 0xFF, 0x9B}, 96}, // NAT64
        {{0x20, 0x02}, 16},             // 6to4
    };
    static const Block global = {{0x20}, 3}, teredo = {{0x20, 0x01}, 32};
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++)
        if (in_block(address, &wrappers[i]))
            return ipv4_is_private(address + wrappers[i].bits / 8);
    return !in_block(address, &global) || in_block(address, &teredo);
}

bool Address_is_private(const struct sockaddr *address) {
    if (address->sa_family == AF_INET)
        return ipv4_is_private((const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr);
    if (address->sa_family == AF_INET6)
        return ipv6_is_private(((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr);
    return true;
}

bool Address_name_is_private(const char *name, size_t length) {
    static const char *const local_domains[] = {".localhost", ".localdomain", ".local", ".internal",
                                                ".home.arpa"};
    if (length >= 2 && name[0] == '[' && name[length - 1] == ']') {
        name++;
        length -= 2;
    }
    length -= length && name[length - 1] == '.';
    g_autofree char *host = g_ascii_strdown(name, (gssize)length);
    host[strcspn(host, "%")] = '\0'; // an IPv6 zone

    struct in_addr ipv4;
    struct in6_addr ipv6;
    if (inet_aton(host, &ipv4))
        return ipv4_is_private((const uint8_t *)&ipv4);
    if (inet_pton(AF_INET6, host, &ipv6) == 1)
        return ipv6_is_private(ipv6.s6_addr);
    for (size_t i = 0; i < G_N_ELEMENTS(local_domains); i++)
        if (g_str_has_suffix(host, local_domains[i]))
            return true;
    return strcmp(host, "localhost") == 0;
}
