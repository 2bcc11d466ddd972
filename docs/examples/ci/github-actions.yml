# Save as .github/workflows/lab.yml. The runner needs gns3kit on its PATH and a route to the GNS3 server.
name: lab
on: [push, pull_request]
jobs:
  lab:
    runs-on: self-hosted
    env:
      LAB: labs/leaf-spine.yaml
      NAME: ci-${{ github.run_id }}-${{ github.run_attempt }} # a project for each run, so runs can overlap
      GNS3_URL: ${{ vars.GNS3_URL }}
      GNS3_USER: ${{ vars.GNS3_USER }}
      GNS3_PASSWORD: ${{ secrets.GNS3_PASSWORD }}
    steps:
      - uses: actions/checkout@v4
      - run: gns3kit lab apply --name "$NAME" "$LAB"
        timeout-minutes: 15
      - run: gns3kit lab test --name "$NAME" --junit reports/lab.xml "$LAB"
        timeout-minutes: 15
      - if: always()
        run: gns3kit lab diagram --name "$NAME" -o reports/lab.png "$LAB"
      - if: always()
        run: gns3kit lab destroy --name "$NAME" "$LAB"
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: lab-reports, path: reports}
