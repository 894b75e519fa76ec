#include "cli/manual/examples.h"

#include <stddef.h>

const Example EXAMPLES[] = {
    {"Crawl a site and watch it", "crawltop https://example.com"},
    {"Take a list from each of 500 pages, ten at a time",
     "crawltop 'example.com/p/[1-500]' -c 10 -f 'names[]=li' -o pages.json"},
    {"Keep the dashboard on the terminal and pipe the records",
     "crawltop -i urls.txt -f title=h1 | jq -r .data.title"},
    {"Page through a shop and put its products in a spreadsheet",
     "crawltop shop.example --follow a.next --detail '.product a' \\\n"
     "    -f name=h1 -f price:number=.price --items -o products.csv"},
    {"Mend a selector without downloading anything again",
     "crawltop export shop.example.crawl -f name=h2 --items -o products.csv"},
    {NULL, NULL},
};
