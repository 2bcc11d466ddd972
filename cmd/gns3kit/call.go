package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gns3kit/gns3kit/gns3client"
	"github.com/gns3kit/gns3kit/tools"
)

const maxCallInputBytes = 16 << 20

type callCommand struct {
	options   tools.Options
	output    string
	hold      bool
	addresses tools.Loopback
	published []string
}

func newCallCommand() *cobra.Command {
	c := &callCommand{options: tools.Options{AllowHostTerminals: true}}
	cmd := &cobra.Command{
		Use:   "call [TOOL [KEY=VALUE... | JSON | -]]",
		Short: "Run any tool and print its JSON result",
		Long:  "Run any tool and print its whole JSON result. With no tool, list them; with TOOL --help, describe it. - reads JSON from standard input.",
		Example: `  gns3kit call project_create name=lab
  gns3kit call node_create project_id=lab nodes='[{"template_id":"VPCS","name":"pc1"}]'
  gns3kit call link_capture_download project_id=lab link_id=pc1:e0 --output pc1.pcap`,
		RunE: c.run,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			service, err := tools.New(c.options)
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return service.Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "save the picture or download that the tool returns to `FILE`")
	cmd.Flags().BoolVar(&c.hold, "hold", false, "keep serving the addresses that the tool returns, until Ctrl-C or their ten minutes end")
	addPermissionFlags(cmd, &c.options)
	generalHelp := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if entry := tools.Reference(cmd.Flags().Arg(0)); entry != "" {
			fmt.Fprint(cmd.OutOrStdout(), entry)
		} else {
			generalHelp(cmd, args)
		}
	})
	return cmd
}

func (c *callCommand) run(cmd *cobra.Command, args []string) error {
	service, err := tools.New(c.options)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(service.Names(), "\n"))
		return err
	}
	input, err := callInput(args[1:], cmd.InOrStdin())
	if err != nil {
		return err
	}
	client, err := newClient()
	if err != nil {
		return err
	}
	access := tools.Access{Caller: service.NewCaller(), GNS3: client, Publish: c.publish}
	defer access.Caller.Close()
	defer c.addresses.Close()

	report, erase := newProgress()
	result := service.Call(cmd.Context(), access, args[0], input, report)
	erase()
	if result.Err != nil {
		return classify(result.Err)
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), result.JSON); err != nil {
		return err
	}
	if result.Failed {
		return errFailed
	}
	return c.deliver(cmd.Context(), result)
}

// classify gives exit code 1 to what was tried and failed, and leaves 2 for bad input and a server that cannot be used.
func classify(err error) error {
	for _, usage := range []error{tools.ErrInvalidArguments, gns3client.ErrNotFound, gns3client.ErrUnreachable, gns3client.ErrUnauthorized} {
		if errors.Is(err, usage) {
			return err
		}
	}
	return fmt.Errorf("%w: %w", errFailed, err)
}

// callInput makes JSON of the arguments. Values stay strings, which the tool decodes by its parameters' types.
func callInput(args []string, stdin io.Reader) ([]byte, error) {
	if len(args) == 1 && args[0] == "-" {
		input, err := io.ReadAll(io.LimitReader(stdin, maxCallInputBytes+1))
		if len(input) > maxCallInputBytes {
			return nil, fmt.Errorf("the input is over the limit of %d MiB", maxCallInputBytes>>20)
		}
		return input, err
	}
	if len(args) == 1 && strings.HasPrefix(strings.TrimSpace(args[0]), "{") {
		return []byte(args[0]), nil
	}
	values := map[string]string{}
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not KEY=VALUE; give such pairs or one JSON object", arg)
		}
		if _, repeated := values[key]; repeated {
			return nil, fmt.Errorf(`%s is given twice; write a list as %s='["a","b"]'`, key, key)
		}
		values[key] = value
	}
	return json.Marshal(values)
}

func (c *callCommand) publish(name string, object http.Handler) (string, error) {
	if c.output == "" && !c.hold {
		return "", fmt.Errorf("%w: the address of %s would end with this command; add --output FILE to save it, or --hold to keep serving it", tools.ErrInvalidArguments, name)
	}
	address, err := c.addresses.Publish(name, object)
	c.published = append(c.published, address)
	return address, err
}

// deliver hands over what JSON cannot hold: a picture, a download or a live address.
func (c *callCommand) deliver(ctx context.Context, result tools.Result) error {
	switch {
	case c.output != "" && result.PNG != nil:
		return os.WriteFile(c.output, result.PNG, 0o666)
	case c.output != "" && len(c.published) == 1:
		return download(ctx, c.published[0], c.output)
	case c.output != "":
		return fmt.Errorf("--output saves one picture or download, and the tool returned %d", len(c.published))
	case len(c.published) > 0:
		ctx, cancel := context.WithTimeout(ctx, tools.AddressLifetime)
		defer cancel()
		<-ctx.Done()
	}
	return nil
}

func download(ctx context.Context, address, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%w: download: %s", errFailed, strings.TrimSpace(string(reason)))
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, response.Body)
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%w: %s is incomplete: %w", errFailed, path, err)
	}
	return nil
}
