plumebench_harness_sources(LIGHT command.cpp frames.cpp page.cpp)

# Debian's and Ubuntu's libjs-chart.js. Elsewhere, point this at chart.min.js of Chart.js 3.9.
find_file(PLUMEBENCH_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js)
file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/sections/*.js)
if(PLUMEBENCH_CHART_JS)
  list(APPEND page_files ${PLUMEBENCH_CHART_JS})
else()
  message(STATUS "Chart.js was not found, so `report` will only say so")
endif()
plumebench_embed(plumebench_harness page_files ${page_files})
